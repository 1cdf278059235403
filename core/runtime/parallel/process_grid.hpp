#pragma once

namespace larmor {

// Which communicator's ranks are consecutive, and so share nodes.
enum class Placement { velocity, toroidal };

struct GridPosition {
  int velocity = 0;
  int toroidal = 0;
};

// Ranks as a grid of two orthogonal communicators. Ranks are counted node by node.
struct ProcessGrid {
  int velocity = 1;
  int toroidal = 1;
  Placement placement = Placement::velocity;

  int size() const { return velocity * toroidal; }

  int rank_at(GridPosition at) const {
    return placement == Placement::velocity ? at.toroidal * velocity + at.velocity
                                            : at.velocity * toroidal + at.toroidal;
  }

  GridPosition position_of(int rank) const {
    return placement == Placement::velocity ? GridPosition{rank % velocity, rank / velocity}
                                            : GridPosition{rank / toroidal, rank % toroidal};
  }
};

}  // namespace larmor
