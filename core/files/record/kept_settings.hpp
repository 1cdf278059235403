#pragma once

#include <string_view>

#include "files/record/run_record.hpp"

namespace larmor {

// What overrides a deck in one command: the keys that earlier commands set, and then its own.
struct Settings {
  std::vector<std::string> overrides;  // KEY=VALUE
  KeyValues inherited;                 // those of them that are from earlier commands
  KeptSettings kept;                   // for later commands
};

// Faults in the deck and in `overrides` are left for parse_deck() to report.
Settings merge_settings(std::string_view deck_text, const KeptSettings& earlier,
                        const std::vector<std::string>& overrides);

// Such as "KY=0.5, N_XI=24".
std::string describe(const KeyValues& values);

}  // namespace larmor
