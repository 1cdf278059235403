#pragma once

#include <filesystem>

#include "solvers/evolution/print_step.hpp"

namespace larmor {

// Writes bin.larmor.modes from each mode's last row, unless there is none or SILENT_FLAG is set.
void write_modes(const Model& model, const std::filesystem::path& directory,
                 const std::vector<std::vector<PrintStep>>& modes);

}  // namespace larmor
