#pragma once

#include "equation/collisions/collision_step.hpp"
#include "equation/state/decomposition.hpp"
#include "run/plan/machine.hpp"

namespace larmor {

// Predicts what a rank holds on its device, libraries included.
class MemoryModel {
 public:
  MemoryModel(const Model& model, const Machine& machine);

  double bytes(const Decomposition& decomposition, GridPosition at) const;

  // Of the fullest rank.
  double most_bytes(const Decomposition& decomposition) const;

  // The same on the CPU. Beside a GPU, an upper estimate that allows for staged messages.
  double most_host_bytes(const Decomposition& decomposition) const;

 private:
  int batch_velocities(const Block& block) const;
  double batch_values(const Decomposition& decomposition, GridPosition at) const;
  double values_per_point(const Decomposition& decomposition) const;

  const Model& model_;
  const Machine& machine_;
  int registers_;
  CollisionBytes collisions_;
};

}  // namespace larmor
