// A libFuzzer harness; docs/building.md says how to build it.

#include <cstdint>
#include <cstdlib>

#include "problem/input/deck.hpp"
#include "problem/input/parameter_table.hpp"
#include "problem/plasma/plasma.hpp"
#include "runtime/support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace larmor;
  try {
    const Parameters parameters =
        parse_deck({reinterpret_cast<const char*>(data), size}).parameters;
    for (const Key& key : parameter_table()) {
      if (key.has_effect(parameters) && !key.allows(key.get(parameters))) std::abort();
    }
    if (parameters.profile_model == ProfileModel::local) make_plasma(parameters);
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
