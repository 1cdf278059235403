#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "equation/collisions/collision_step.hpp"
#include "runtime/parallel/exchange.hpp"

namespace larmor {

// A step that needs all velocities, on ranks that each hold some: they trade velocities for points,
// take the step, and trade back. They do so in windows, so that while one is computed the next
// arrives and the last returns.
//
// It needs no memory of its own. The state is packed into register 1, by window and peer, and
// arrives in register 2. The results return the same way, and meanwhile register 0 is scratch.
class TransposedCollisionStep final : public CollisionStep {
 public:
  using Factory = std::function<std::unique_ptr<CoupledCollisionStep>(const PhaseSpace&)>;

  TransposedCollisionStep(const PhaseSpace& home, const Factory& make_step);

  void apply(Registers& registers, const Complex* fields) override;

 private:
  // What this rank and one peer trade in a window.
  struct Trade {
    int peer;
    Block lent;          // this rank's velocities at the peer's points
    Offset lent_at;      // in register 1
    Offset borrowed;     // the number of the peer's values at this rank's points
    Offset borrowed_at;  // in register 2
  };

  struct Window {
    explicit Window(const PhaseSpace& home);

    Offset first = 0;           // in register 2
    std::vector<Trade> trades;  // the first is with this rank itself
    Exchange exchange;
    std::optional<PhaseSpace> space;  // none if this rank has no point in the window
    std::unique_ptr<CoupledCollisionStep> step;
    Buffer<Complex> fields;
  };

  // Where a trade's `lent` block lies while the state is transposed.
  static StatePointer place_of(const Window& window, const Trade& trade, Registers& registers);

  void send_out(Window& window, Registers& registers) const;
  void collide(Window& window, Registers& registers, const Complex* fields) const;
  static void send_back(Window& window, Registers& registers);
  void unpack(const Window& window, Registers& registers) const;

  const PhaseSpace& home_;
  std::deque<Window> windows_;  // which never moves them, as each step refers to its space
};

}  // namespace larmor
