#pragma once

#include "problem/input/deck.hpp"
#include "problem/plasma/plasma.hpp"

namespace larmor {

// Adds to the deck's findings what only its plasma shows: the keys that have no effect in it, what
// input.gacode lacks, and where CGYRO would give another answer. Throws RefusedInput if
// SENSITIVITIES names a key that has no effect.
void add_remarks(Deck& deck, const Plasma& plasma);

// Adds notes on the faults of CGYRO that the run may meet, though only running can tell.
void add_possible_departures(Deck& deck);

}  // namespace larmor
