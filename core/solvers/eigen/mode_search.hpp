#pragma once

#include "solvers/eigen/inverse/shifted_inverse.hpp"
#include "solvers/eigen/refinement.hpp"
#include "solvers/eigen/search_range.hpp"

namespace larmor {

struct FoundModes {
  std::vector<Eigenpair> modes;  // fastest first, and all growing
  double growth_floor = 0;       // no other mode grows faster,
  double highest_frequency = 0;  // unless its |ω| is above this
  double stable_floor = 0;       // the growth floor, if there were no mode
};

// The largest residual of a mode that is found.
inline constexpr double mode_tolerance = 1e-5;

// A search's vectors are double, whatever the deck asks of time stepping.
inline Model in_double_precision(Model model) {
  model.parameters.single_precision = false;
  return model;
}

// Finds the fastest-growing modes of one ky on a device. docs/eigenvalues.md gives the method.
class ModeSearch {
 public:
  struct Effort {
    Precision precision;  // of the factors
    double band_error;
    double map_tolerance;
    int refinement_room;
  };

  static constexpr int most_steps = 500;

  // The space must be whole, and in double precision. `often` may throw.
  explicit ModeSearch(
      const PhaseSpace& space, std::function<void()> often = [] {});

  // The `count` fastest, or as many as there are. Throws NumericalError if it cannot be sure of the
  // fastest.
  const FoundModes& find(int count);

  // What the last search found, and what it used.
  FoundModes& found() { return found_; }
  const Effort& effort() const { return effort_; }
  ShiftedInverse& inverse() { return *inverse_; }
  ShiftedOperator shifted();

  const LineFields fields;
  const std::function<void()> poll;

 private:
  void find_with(const Effort& effort, int count);

  SearchRange range_;
  LineEquation equation_;
  Effort effort_{};
  std::optional<ShiftedInverse> inverse_;
  FoundModes found_;
};

// About the most memory that a search takes, on a device that runs so many threads and on the host.
struct SearchBytes {
  double device;
  double host;
};
SearchBytes mode_search_bytes(const Model& model, int concurrency);

}  // namespace larmor
