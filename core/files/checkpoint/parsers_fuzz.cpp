// A libFuzzer harness; docs/building.md says how to build it.

#include <cstdint>
#include <cstdlib>

#include "testing/checkpoint_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace larmor;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (!header_is_refused_or_sound(bytes) || !tag_is_refused_or_sound(bytes) ||
      !sidecar_is_refused_or_sound(bytes) || !sidecar_is_refused_or_sound(resealed(bytes))) {
    std::abort();
  }
  return 0;
}
