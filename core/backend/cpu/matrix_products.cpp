#include "backend/cpu/matrix_products.hpp"

#include <algorithm>
#include <cstring>

#include "backend/cpu/instruction_set.hpp"
#include "backend/cpu/simd_lanes.hpp"
#include "backend/cpu/thread_share.hpp"
#include "support/math.hpp"
#include "support/matrix.hpp"

namespace larmor {
namespace {

constexpr int width = SimdLanes::width;
using Vector = InMemory<double>;

// BLAS first copies `a` into a layout of its own, which for so few columns costs more than it
// saves.
constexpr int narrow = 64;

struct Product {
  int size;
  int columns;
  const double* a;
  const double* b;
  double* c;
  Offset pitch;
};

// For at most Vectors·width columns. A tile of twelve vectors of `c` stays in registers.
template <int Vectors>
void multiply_panel(const Product& product, Vector* panel) {
  constexpr int rows = 12 / Vectors;
  const int size = product.size;
  const bool whole = product.columns == Vectors * width;
  const auto copy_row = [&](void* to, const void* from) {
    if (whole) return std::memcpy(to, from, Vectors * sizeof(Vector));
    return std::memcpy(to, from, product.columns * sizeof(double));
  };
  for (int k = 0; k < size; ++k) copy_row(panel + k * Vectors, product.b + k * product.pitch);

  for (int first = 0; first < size; first += rows) {
    const double* a[rows];
    LARMOR_UNROLL
    for (int i = 0; i < rows; ++i) a[i] = product.a + std::min(first + i, size - 1) * size;
    SimdLanes::Real sums[rows][Vectors] = {};
    for (int k = 0; k < size; ++k) {
      __builtin_prefetch(a[rows - 1] + size + k * rows);
      LARMOR_UNROLL
      for (int i = 0; i < rows; ++i) {
        LARMOR_UNROLL
        for (int j = 0; j < Vectors; ++j) sums[i][j] += a[i][k] * panel[k * Vectors + j].values;
      }
    }
    LARMOR_UNROLL
    for (int i = 0; i < rows; ++i) {
      Vector row[Vectors];
      LARMOR_UNROLL
      for (int j = 0; j < Vectors; ++j) row[j].values = sums[i][j];
      if (first + i < size) copy_row(product.c + (first + i) * product.pitch, row);
    }
  }
}

void multiply_narrow(const Product& product, Vector* panel) {
  for (int first = 0; first < product.columns;) {
    const int left = product.columns - first;
    const int vectors = left <= 2 * width || left == 4 * width ? 2 : 3;
    const Product part{product.size,      std::min(left, vectors * width),
                       product.a,         product.b + first,
                       product.c + first, product.pitch};
    if (vectors == 2) vectorised([=] { multiply_panel<2>(part, panel); });
    if (vectors == 3) vectorised([=] { multiply_panel<3>(part, panel); });
    first += part.columns;
  }
}

}  // namespace

void multiply_on_cpu(const MatrixProducts& products) {
  const int size = products.size;
  const int parts =
      std::max(divide_up(products.columns, 1024), divide_up(omp_get_max_threads(), products.count));
  const int columns = divide_up(divide_up(products.columns, parts), width) * width;
  share_among_threads(Offset{products.count} * parts, [&](Offset first, Offset end) {
    std::vector<SimdLanes::Value> panel(columns <= narrow ? 2 * size : 0);
    for (Offset i = first; i < end; ++i) {
      const int column = static_cast<int>(i % parts) * columns;
      if (column >= products.columns) continue;
      const Offset start = i / parts * products.stride + column;
      const Product part{size,
                         std::min(columns, products.columns - column),
                         products.a + i / parts * products.a_stride,
                         products.b + start,
                         products.c + start,
                         products.pitch};
      if (columns <= narrow) {
        multiply_narrow(part, reinterpret_cast<Vector*>(panel.data()));
      } else {
        multiply(size, part.columns, size, part.a, size, part.b, part.pitch, part.c, part.pitch);
      }
    }
  });
}

}  // namespace larmor
