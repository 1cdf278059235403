#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>

namespace larmor {
namespace command_bytes_detail {

// References to the members of an aggregate, which has as many as it takes initialisers.
template <class T>
auto members_of(const T& whole) {
#define LARMOR_IF_IT_HAS(initialisers, ...)                    \
  if constexpr (requires { T{LARMOR_UNWRAP initialisers}; }) { \
    const auto& [__VA_ARGS__] = whole;                         \
    return std::tie(__VA_ARGS__);                              \
  } else
#define LARMOR_UNWRAP(...) __VA_ARGS__
  // NOLINTBEGIN(misc-misplaced-const): a member may be a handle
  // clang-format off
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j, k, l, m)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j, k, l)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j, k)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i, j)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h, i)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{},{}), a, b, c, d, e, f, g, h)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{},{}), a, b, c, d, e, f, g)
  LARMOR_IF_IT_HAS(({},{},{},{},{},{}), a, b, c, d, e, f)
  LARMOR_IF_IT_HAS(({},{},{},{},{}), a, b, c, d, e)
  LARMOR_IF_IT_HAS(({},{},{},{}), a, b, c, d)
  LARMOR_IF_IT_HAS(({},{},{}), a, b, c)
  LARMOR_IF_IT_HAS(({},{}), a, b)
  LARMOR_IF_IT_HAS(({}), a)
  return std::tie();
  // clang-format on
  // NOLINTEND(misc-misplaced-const)
#undef LARMOR_UNWRAP
#undef LARMOR_IF_IT_HAS
}

template <class T>
void copy_values(const T& from, char* to) {
  const auto copy_part = [&](const auto& part) {
    copy_values(part,
                to + (reinterpret_cast<const char*>(&part) - reinterpret_cast<const char*>(&from)));
  };
  if constexpr (std::is_scalar_v<T> || std::has_unique_object_representations_v<T>) {
    std::memcpy(to, &from, sizeof(T));  // NOLINT(bugprone-sizeof-expression): it may be a pointer
  } else if constexpr (std::is_array_v<T>) {
    for (const auto& element : from) copy_part(element);
  } else {
    static_assert(std::is_aggregate_v<T>, "a class in a command must have no padding");
    std::apply([&](const auto&... members) { (copy_part(members), ...); }, members_of(from));
  }
}

}  // namespace command_bytes_detail

// Appends the bytes of a command, with zeros for its padding. Padding holds whatever was on the
// stack, so equal commands would otherwise look different and each get a graph of their own.
//
// __builtin_clear_padding cannot serve: in GCC 12 and 13 it clears parts of the values that follow
// an array. Boost.PFR cannot take a struct that has an array.
template <class Command>
void append_bytes(const Command& command, std::string& bytes) {
  static_assert(std::is_trivially_copyable_v<Command>);
  bytes.append(sizeof command, 0);
  command_bytes_detail::copy_values(command, &bytes[bytes.size() - sizeof command]);
}

}  // namespace larmor
