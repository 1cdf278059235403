#include "backend/cpu/plane_bracket.hpp"

#include <algorithm>

#include "backend/cpu/instruction_set.hpp"
#include "equation/nonlinear/butterfly.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using Real = SimdLanes::Real;
using Value = SimdLanes::Value;
constexpr int width = SimdLanes::width;

// (i·p − n) and (i·p + n) times h and χ in row n.
template <class Stored>
void differentiate(const BracketTask& task, PlaneBracket::Place place, int n, Value* positive,
                   Value* negative) {
  const PhaseSpaceView& space = task.space;
  const int pair = task.first_pair + place.pair_in_batch;
  const int row = space.row_start(place.theta, n);
  const int lowest = -(space.n_radial / 2);
  Real number = Real{} + static_cast<double>(lowest);
  const auto append = [&](int p, const Value& signals) {
    const Value along_y = static_cast<double>(n) * signals;
    positive[lowest + p] = {-(number * signals.im) - along_y.re, number * signals.re - along_y.im};
    negative[lowest + p] = {along_y.re - number * signals.im, number * signals.re + along_y.im};
    number += 1;
  };

  int p = 0;
  for (; p + width <= space.n_radial; p += width) {
    const Contiguous<SimdLanesOf<Stored>> read{row + p};
    const auto h = space.distribution(read, task.h, pair);
    const auto chi = space.potential(read, task.fields, pair, place.theta).both();
    Value block[width] = {h.plus, chi.plus, h.minus, chi.minus};
    SimdLanes::transpose(block);
    LARMOR_UNROLL
    for (int i = 0; i < width; ++i) append(p + i, block[SimdLanes::x_of(i)]);
  }
  for (; p < space.n_radial; ++p) {
    const Contiguous<OneLaneOf<Stored>> read{row + p};
    const auto h = space.distribution(read, task.h, pair);
    const auto chi = space.potential(read, task.fields, pair, place.theta).both();
    append(p, {Real{h.plus.re, chi.plus.re, h.minus.re, chi.minus.re},
               Real{h.plus.im, chi.plus.im, h.minus.im, chi.minus.im}});
  }
}

template <int Size>
LARMOR_INLINE void block_to_real_space(const Value* block, Value (&values)[Size]) {
  LARMOR_UNROLL
  for (int i = 0; i < Size; ++i) values[i] = block[i];
  small_transform<to_real_space>(values);
}

template <int Size>
LARMOR_INLINE void block_to_modes(Value (&values)[Size], Value* block) {
  small_transform<to_modes>(values);
  LARMOR_UNROLL
  for (int i = 0; i < Size; ++i) block[i] = values[i];
}

// Ends step 1, and deals the line out to one row of the columns.
template <int Size>
void deal_to_columns(const Value* line, int length, double imaginary_factor, Value* row,
                     Offset pitch) {
  for (int x = 0; x < length; x += Size) {
    Value values[Size];
    block_to_real_space(line + x, values);
    LARMOR_UNROLL
    for (int i = 0; i < Size; i += 2) {
      const Value first{values[i].re, imaginary_factor * values[i].im};
      const Value second{values[i + 1].re, imaginary_factor * values[i + 1].im};
      row[(x + i) * pitch] = SimdLanes::evens(first, second);
      row[(x + i + 1) * pitch] = SimdLanes::odds(first, second);
    }
  }
}

// The middle of step 2: from a tile's four lines, through real space, to the first of them.
template <int Size>
void multiply_lines(Value* lines, int length) {
  for (Value* block = lines; block < lines + length; block += Size) {
    Value products[Size];
    LARMOR_UNROLL
    for (int part = 0; part < 2; ++part) {
      Value h[Size];
      Value chi[Size];
      block_to_real_space(block + 2 * part * length, h);
      block_to_real_space(block + (2 * part + 1) * length, chi);
      LARMOR_UNROLL
      for (int i = 0; i < Size; ++i) {
        (part == 0 ? products[i].re : products[i].im) = h[i].re * chi[i].im - h[i].im * chi[i].re;
      }
    }
    block_to_modes(products, block);
  }
}

// Begins step 3: separates the tiles' real and imaginary parts, doubled, in rows n and n + 1.
template <int Size>
void collect_rows(const Value* products, Offset pitch, int n, Value* line, int length) {
  for (int x = 0; x < length; x += Size) {
    Value values[Size];
    LARMOR_UNROLL
    for (int i = 0; i < Size; i += width) {
      const Value* tile = products + (x + i) * pitch;
      const auto real_part = [&](int k) {
        return Value{tile[k].re + tile[-k].re, tile[k].im - tile[-k].im};
      };
      const auto imaginary_part = [&](int k) {
        return Value{tile[k].im + tile[-k].im, tile[-k].re - tile[k].re};
      };
      values[i] = SimdLanes::evens(real_part(n), real_part(n + 1));
      values[i + 1] = SimdLanes::odds(real_part(n), real_part(n + 1));
      values[i + 2] = SimdLanes::evens(imaginary_part(n), imaginary_part(n + 1));
      values[i + 3] = SimdLanes::odds(imaginary_part(n), imaginary_part(n + 1));
    }
    block_to_modes(values, line + x);
  }
}

// Turns the brackets of rows first_n and first_n + 1 into slopes and applies the stage update.
template <class Stored>
Complex update_rows(const BracketTask& task, PlaneBracket::Place place, int first_n, Value* modes,
                    double scale) {
  const int n_radial = task.space.n_radial;
  const int whole = n_radial / width * width;
  Value* brackets = modes - n_radial / 2;
  const auto strength = [&](int p) {
    const double first = scale * task.strength_at(first_n, p);
    const double second = scale * task.strength;
    return Real{first, second, first, second};
  };
  for (int p = 0; p < whole; p += width) {
    Value block[width];
    LARMOR_UNROLL
    for (int i = 0; i < width; ++i) {
      block[i] = strength(p + SimdLanes::x_of(i)) * brackets[p + SimdLanes::x_of(i)];
    }
    SimdLanes::transpose(block);
    LARMOR_UNROLL
    for (int lane = 0; lane < width; ++lane) brackets[p + lane] = block[lane];
  }

  Value vector_norms{};
  Complex norms{};
  for (int lane = 0; lane < width; ++lane) {
    const int n = first_n + lane % 2;
    if (n == task.space.n_toroidal) continue;
    const int velocity = 2 * place.pair_in_batch + lane / 2;
    const int row = task.space.row_start(place.theta, n);
    const auto update = [&](auto lanes, int p, auto slope) {
      if (!task.linear_terms.is_null()) {
        slope += lanes.load(task.linear_terms + task.in_batch(velocity) + row + p);
      }
      return task.update.apply(lanes, task.in_state(velocity) + row + p, slope);
    };
    for (int p = 0; p < whole; p += width) {
      vector_norms += update(SimdLanesOf<Stored>{}, p, brackets[p + lane]);
    }
    for (int p = whole; p < n_radial; ++p) {
      const Complex bracket{brackets[p].re[lane], brackets[p].im[lane]};
      norms += update(OneLaneOf<Stored>{}, p, strength(p)[lane] * bracket);
    }
  }
  return norms + SimdLanes::total(vector_norms);
}

}  // namespace

PlaneBracket::PlaneBracket(const BracketShape& shape)
    : x_(divide_up(shape.n_radial, 2)),
      y_(shape.n_toroidal),
      derivatives_(2, x_.reach()),
      columns_(x_.length(), y_.reach()),
      brackets_(1, x_.reach()),
      lines_(std::max(x_.length(), width * y_.length())) {}

Complex PlaneBracket::advance(const BracketTask& task, Place place) {
  Value* positive = derivatives_[0];
  Value* negative = derivatives_[1];
  for (int n = 0; n < task.space.n_toroidal; ++n) {
    with_stored_type(task.h.precision(), [&]<class Stored>(Stored) {
      vectorised([=, &task] { differentiate<Stored>(task, place, n, positive, negative); });
    });
    transform_along_x(positive, n, n == 0 ? 0 : 1);
    if (n > 0) transform_along_x(negative, -n, -1);
  }

  for (int tile = 0; tile < x_.length() / width; ++tile) multiply_along_y(tile);

  Value* brackets = brackets_[0];
  const double scale = 0.5 / x_.length() / y_.length();
  Complex norms{};
  for (int n = 0; n < task.space.n_toroidal; n += 2) {
    return_along_x(n);
    norms += with_stored_type(task.h.precision(), [&]<class Stored>(Stored) {
      return vectorised(
          [=, &task] { return update_rows<Stored>(task, place, n, brackets, scale); });
    });
  }

  // Step 2 left its products in the columns, padding included.
  for (int x = 0; x < x_.length(); x += width) {
    Value* column = columns_[x];
    std::fill(column - y_.reach(), column - task.space.n_toroidal + 1, Value{});
    std::fill(column + task.space.n_toroidal, column + y_.reach(), Value{});
  }
  return norms;
}

void PlaneBracket::transform_along_x(const Value* modes, int n, double imaginary_factor) {
  Value* line = lines_.data();
  x_.begin_to_real_space(modes, line);
  x_.with_block_size([&]<int Size>(std::integral_constant<int, Size>) {
    vectorised([=, length = x_.length(), row = columns_[0] + n, pitch = columns_.pitch()] {
      deal_to_columns<Size>(line, length, imaginary_factor, row, pitch);
    });
  });
}

void PlaneBracket::multiply_along_y(int tile) {
  Value* lines = lines_.data();
  const int length = y_.length();
  for (int i = 0; i < width; ++i) {
    y_.begin_to_real_space(columns_[tile * width + i], lines + i * length);
  }
  y_.with_block_size([&]<int Size>(std::integral_constant<int, Size>) {
    vectorised([=] { multiply_lines<Size>(lines, length); });
  });
  y_.finish_to_modes(lines, columns_[tile * width]);
}

void PlaneBracket::return_along_x(int first_n) {
  Value* line = lines_.data();
  x_.with_block_size([&]<int Size>(std::integral_constant<int, Size>) {
    vectorised([=, length = x_.length(), products = columns_[0], pitch = columns_.pitch()] {
      collect_rows<Size>(products, pitch, first_n, line, length);
    });
  });
  x_.finish_to_modes(line, brackets_[0]);
}

}  // namespace larmor
