// A libFuzzer harness; docs/building.md says how to build it.

#include <cstdint>

#include "problem/input/deck.hpp"
#include "problem/plasma/plasma.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "runtime/support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace larmor;
  static const Deck decks[] = {parse_deck("PROFILE_MODEL=2\nRMIN=1\nQUASINEUTRAL_FLAG=0"),
                               parse_deck("PROFILE_MODEL=2\nN_SPECIES=3\nGLOBAL_FLAG=1")};
  try {
    const RadialProfiles profiles =
        parse_radial_profiles({reinterpret_cast<const char*>(data), size});
    for (const Deck& deck : decks) make_plasma(deck.parameters, profiles);
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
