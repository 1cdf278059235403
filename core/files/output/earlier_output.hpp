#pragma once

#include <filesystem>
#include <optional>

#include "problem/model/model.hpp"

namespace larmor {

// The output files of an earlier attempt, by Larmor or CGYRO.

// Throws InputError if the deck asks for records of another shape than those in the files.
// `had_exchange` is that attempt's EXCH_FLAG, where it is known.
void require_same_records(const Model& model, const std::filesystem::path& directory,
                          std::optional<bool> had_exchange);

}  // namespace larmor
