#pragma once

#include <optional>

#include "equation/nonlinear/bracket.hpp"
#include "equation/state/perturbation.hpp"
#include "equation/state/phase_space.hpp"
#include "runtime/parallel/transpose.hpp"

namespace larmor {

// The factors of the bracket in ∂h/∂t.
struct BracketStrength {
  explicit BracketStrength(const Model& model);

  double general;
  double zonal;
};

// The bracket on ranks that each hold some toroidal modes: they trade modes for θ, a batch at a
// time. A batch goes in windows of its pairs, so that while one is computed the next arrives and
// the last returns.
class TransposedBracket {
 public:
  TransposedBracket(const PhaseSpace& home, int max_pairs);

  void share_fields(const Complex* fields);

  // The first window travels between these two calls.
  void start(StatePointer h, Batch batch);
  void add_to(StatePointer slopes);

 private:
  Transpose::Division by_mode(int slices) const;
  Transpose::Division by_theta(int slices) const;

  int n_windows() const { return Decomposition::n_bracket_windows(batch_.count); }
  Interval window(int index) const;
  StatePointer part_of(const StateBuffer& messages, Interval pairs) const;
  void compute(Interval pairs);

  const PhaseSpace& home_;
  Offset points_;                    // that a slice has room for in the messages
  std::optional<PhaseSpace> space_;  // none if there are more ranks than θ
  std::unique_ptr<Bracket> bracket_;
  Buffer<Complex> fields_;
  StateBuffer planes_;
  StateBuffer outgoing_;
  StateBuffer incoming_;
  std::vector<Transpose> transposes_;  // one for each window
  Batch batch_{};
};

}  // namespace larmor
