#pragma once

#include <filesystem>

#include "problem/model/model.hpp"

namespace larmor {

// The files that describe the grids and the equilibrium. docs/files.md gives their layouts.
void write_setup_files(const Model& model, const std::filesystem::path& directory);

}  // namespace larmor
