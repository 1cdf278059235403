#pragma once

#include <string>
#include <type_traits>

namespace larmor {

// Appends the bytes of a command, with zeros for its padding. Padding holds whatever was on the
// stack, so equal commands would otherwise look different and each get a graph of their own. A
// compiler that cannot clear it costs that time, and no more.
template <class Command>
void append_bytes(Command command, std::string& bytes) {
  static_assert(std::is_trivially_copyable_v<Command>);
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&command);
#endif
  bytes.append(reinterpret_cast<const char*>(&command), sizeof command);
}

}  // namespace larmor
