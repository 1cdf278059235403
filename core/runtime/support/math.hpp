#pragma once

#include <numbers>

namespace larmor {

inline constexpr double pi = std::numbers::pi;

constexpr double square(double x) { return x * x; }

template <class Integer>
constexpr Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

}  // namespace larmor
