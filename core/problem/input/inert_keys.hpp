#pragma once

#include <functional>
#include <string>

#include "problem/input/deck.hpp"

namespace larmor {

// Why a key that the deck gives has no effect.
struct Inertness {
  enum class Remark { none, note, warning };

  std::string reason;  // completes "KEY has no effect"; empty if it has one
  Remark remark = Remark::warning;
};

// Enters the settings that `judge` finds inert in the deck's `inert_keys`, and remarks on them.
void report_inert_keys(Deck& deck, const std::function<Inertness(const Setting&)>& judge);

// What the deck alone shows: the key belongs to another kind of run.
Inertness judge_by_kind_of_run(const Setting& setting, const Parameters& parameters);

}  // namespace larmor
