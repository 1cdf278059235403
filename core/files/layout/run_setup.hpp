#pragma once

#include <optional>

#include "files/layout/setup_record.hpp"
#include "files/layout/species_labels.hpp"

namespace larmor {

// What a reader of a run's rows needs of its set-up files.
struct RunSetup : RecordShape {
  std::vector<double> ky;  // |ky·ρs| of each toroidal mode
  std::vector<SpeciesName> species;
  bool has_exb_shear = false;
};

// Leaves `has_exchange` to the caller.
RunSetup setup_of(const SetupRecord& record);

// The same from the files. Throws DamagedOutput.
RunSetup read_run_setup(const std::filesystem::path& directory);

// No file of CGYRO's records EXCH_FLAG, but it adds a fourth kind to each record of the fluxes.
// This is the flag with which their files hold exactly so many rows, if there is one.
std::optional<bool> exchange_that_fits(const std::filesystem::path& directory, RecordShape shape,
                                       std::size_t rows);

// The likelier flag, for files that may be growing or cut short. Their length can overrule the
// deck, which may have been edited since.
bool likely_exchange(const std::filesystem::path& directory, RecordShape shape, std::size_t rows,
                     std::optional<double> flag_in_deck);

}  // namespace larmor
