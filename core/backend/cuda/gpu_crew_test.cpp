#include "backend/cuda/gpu_crew.hpp"

#include <gtest/gtest.h>

#include <barrier>
#include <thread>

#include "backend/cpu/cpu_crew.hpp"
#include "testing/rig.hpp"

// The GPU's crew, with a host thread for each GPU thread, against the CPU's, which is BLAS.
namespace larmor::testing {
namespace {

struct ThreadBlock {
  int thread;
  void* shared;
  std::barrier<>* barrier;

  void sync() const { barrier->arrive_and_wait(); }
};

// work(crew, values) must do the same to the same random values with either crew.
template <class Work>
void expect_same_from_both_crews(int count, Work work) {
  using Crew = GpuCrew<double, ThreadBlock>;
  const Numbers before = random_numbers(count, 1);
  std::vector<Complex> expected = to_plain(before);
  std::vector<Complex> actual = expected;
  work(CpuCrew<double>{}, expected.data());
  std::vector<Complex> shared(Crew::shared_bytes / sizeof(Complex), {NAN, NAN});
  std::barrier barrier(crew_threads);
  std::vector<std::jthread> threads;
  threads.reserve(crew_threads);
  for (int thread = 0; thread < crew_threads; ++thread) {
    threads.emplace_back([&, thread] {
      work(Crew({thread, shared.data(), &barrier}), actual.data());
    });
  }
  threads.clear();
  EXPECT_GT(relative_error(from_plain(expected), before), 1e-3);
  EXPECT_LT(relative_error(from_plain(actual), from_plain(expected)), 1e-11);
}

TEST(GpuCrew, MultipliesAcrossRaggedTiles) {
  constexpr int pitch = 45;
  expect_same_from_both_crews(300 * pitch, [](auto crew, Complex* values) {
    const Panel<Complex> a{values, pitch};
    const Panel<Complex> b{&a(101, 1), pitch};
    const Panel<Complex> c{&a(140, 2), pitch};
    crew.multiply({101, 35, 17, -1, a, b, 1, c});
    crew.multiply({3, 2, 1, 1, c, b, 0, a});
  });
}

TEST(GpuCrew, AppliesAMatrixEitherWay) {
  constexpr int pitch = 600;
  expect_same_from_both_crews(142 * pitch, [](auto crew, Complex* values) {
    const Panel<Complex> a{values, pitch};
    Complex* x = &a(140, 0);
    Complex* y = &a(141, 0);
    crew.apply({139, 530, false, 1, a, x, 0, y});
    crew.apply({139, 530, true, -1, a, y, 1, x});
    crew.apply({7, 96, true, 1, a, x, 0, y});
    crew.apply({7, 96, false, -1, a, y, 1, x});
  });
}

TEST(GpuCrew, InvertsWithExchangesOfRows) {
  constexpr int size = 67;
  expect_same_from_both_crews(size * (size + 1), [](auto crew, Complex* values) {
    const Panel<Complex> a{values, size + 1};
    crew.each(size, [&](int i) { a(i, i) = {}; });
    crew.invert(size, a);
  });
}

TEST(GpuCrew, SumsEntriesAndRows) {
  constexpr int rows = 40;
  constexpr int columns = 19;
  const std::vector<double> scales(columns, 0.3);
  expect_same_from_both_crews(3 * rows * columns, [&](auto crew, Complex* values) {
    const Panel<Complex> a{values, columns};
    const Complex total = crew.sum(rows, columns, [&](int i, int j) { return a(i, j); });
    const auto terms = [&](int row, auto add) {
      add(total, &a(row, 0));
      add(scales.data(), &a(0, 0));
      if (row > 0) add(Complex{1, 2}, scales.data(), &a(row - 1, 0));
    };
    crew.sum_rows(rows, columns, nullptr, &a(rows, 0), terms);
    crew.sum_rows(rows, columns, &a(rows, 0), &a(2 * rows, 0), terms);
  });
}

}  // namespace
}  // namespace larmor::testing
