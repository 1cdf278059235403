#pragma once

#include "answers/diagnostics/fluxes.hpp"
#include "answers/diagnostics/frequency.hpp"

namespace larmor {

// What is measured at a print step, on the host. Parts that the deck does not ask for are empty.
struct Measurement {
  std::vector<Complex> fields;  // [field][point]
  Fluxes fluxes;
  std::vector<Frequency> frequencies;  // [n]
  double checksum;
  std::vector<Complex> moments;            // [density, energy, flow][n][species][plotted θ][p]
  std::vector<Complex> parallel_electric;  // [point], for a ballooning mode
  std::vector<Complex> distribution;       // H, [velocity][point]
};

// The θ indices at which fields and moments are written.
std::vector<int> plotted_thetas(const Model& model);
std::vector<int> plotted_thetas(int n_theta, int count, bool is_zonal_test);

// Whether the run is one mode that unrolls into one extended field line.
bool is_ballooning_mode(const Model& model);

bool writes_distribution(const Model& model);

class Diagnostics {
 public:
  explicit Diagnostics(PlasmaState& state);

  // Takes the state as one with no past.
  void start();

  // Call on every step that is not measured.
  void skip(Offset steps_to_next_measurement);

  // Every rank takes part, and only the root gets the result.
  Measurement measure();

  // Likewise, for the fields [field][point] of so many steps ago, and for the frequencies [n].
  std::vector<Complex> past_fields(int age) const;
  std::vector<Frequency> frequencies() const;

  FluxMeter flux_meter;

 private:
  PlasmaState& state_;
  Buffer<SpeciesWeights> weights_;
  Buffer<int> thetas_;
  Buffer<Complex> moments_;
};

}  // namespace larmor
