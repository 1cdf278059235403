#pragma once

#include "files/analysis/run_summary.hpp"

namespace larmor {

// "ITG", "TEM", "ETG", "KBM", "MTM" or nothing, by the rule that docs/modes.md states.
std::string likely_name(const ModeAnswer& mode, const ModeCharacter& character,
                        const SetupRecord& record);

}  // namespace larmor
