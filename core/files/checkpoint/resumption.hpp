#pragma once

#include "files/checkpoint/survey.hpp"
#include "problem/model/model.hpp"

namespace larmor {

// How a checkpoint is taken up. The headers alone decide it, so --check can foresee it.
struct Resumption {
  Position position;
  bool keeps_history = false;  // the past fields, without which the state has no past
};

// Of the checkpoint's state: 0 for a warm start.
double time_of(const Candidate& candidate);

// `candidate` is null for the initial condition. `is_same_stretch` is false if the physics is known
// to have changed since the checkpoint.
Resumption resumption_from(const Candidate* candidate, const Model& model, bool is_same_stretch);

// The part of a sidecar that the deck decides.
Sidecar sidecar_for(const Model& model);

}  // namespace larmor
