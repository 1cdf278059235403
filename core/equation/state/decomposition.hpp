#pragma once

#include <vector>

#include "problem/model/model.hpp"
#include "runtime/parallel/block.hpp"
#include "runtime/parallel/process_grid.hpp"

namespace larmor {

// An array to be summed over some ranks of a communicator. Each of the `adders` sums one share.
struct SharedSum {
  Offset first;  // in the buffer that holds it
  int count;
  Interval members;
  Interval adders;

  Interval share_of(int rank) const { return shares_of({rank, 1}); }
  Interval shares_of(Interval ranks) const {
    const Interval adding = ranks & adders;
    if (adding.count == 0) return {};
    return Interval{0, count}.shares(adders.count, {adding.first - adders.first, adding.count});
  }
};

// Who holds what. Pure arithmetic, which the solver and the planner share.
class Decomposition {
 public:
  Decomposition(const Model& model, ProcessGrid process_grid);

  // The largest grid that leaves no rank without a block.
  static ProcessGrid largest_grid(const Model& model);

  ProcessGrid grid;

  // Where the state lives: some velocity pairs and toroidal modes, at every θ and kx.
  Block state(GridPosition at) const;

  // The bracket needs every toroidal mode, so the toroidal ranks divide θ instead.
  Block bracket(GridPosition at) const;

  // Collisions that couple all velocities need them all, so the velocity ranks divide θ and kx.
  Block collisions(GridPosition at) const;

  // The number of (θ, kx) that these velocity ranks hold between them for collisions.
  int collision_columns(Interval velocity_ranks) const;

  // A rank takes the collision step in windows, so that one travels while another is computed. Its
  // velocity communicator agrees on their number. With several, none is over half of its block.
  int n_collision_windows(int toroidal_rank) const;
  Block collision_window(GridPosition at, int window) const;
  bool has_collision_windows_in_theta() const;

  // The same for a batch of so many pairs in a transposed bracket.
  static int n_bracket_windows(int pairs);

  // The velocity ranks that hold any of these pairs.
  Interval holders_of(Interval pairs) const;

  // The moments at so many points, as [field or species][point]. The fields' sources involve every
  // velocity rank, and a species' upwind moment only the ranks that hold that species.
  std::vector<SharedSum> moment_sums(int points, int n_field, bool with_upwind) const;

  // The parts of the field line whose moments are summed one after another, so that one part's
  // messages travel while the next part's bracket is computed.
  std::vector<Interval> moment_windows() const;

 private:
  Interval pairs_of(int velocity_rank) const;

  Block whole_;
  bool nonlinear_;
  int theta_parts_ = 1;  // for collisions
  std::vector<SharedSum> species_sums_;
};

}  // namespace larmor
