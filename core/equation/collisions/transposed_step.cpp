#include "equation/collisions/transposed_step.hpp"

#include <span>

#include "runtime/parallel/transpose.hpp"

namespace larmor {

TransposedCollisionStep::Window::Window(const PhaseSpace& home)
    : exchange(home.team, home.device, Route::collision_transpose) {}

TransposedCollisionStep::TransposedCollisionStep(const PhaseSpace& home, const Factory& make_step)
    : home_(home) {
  const Decomposition& decomposition = home.decomposition;
  const GridPosition at = home.team.position;
  Offset lent = 0;
  Offset borrowed = 0;
  for (int index = 0; index < decomposition.n_collision_windows(at.toroidal); ++index) {
    const Block block = decomposition.collision_window(at, index);
    Window& window = windows_.emplace_back(home);
    window.first = borrowed;
    // Velocity varies slowest, so each peer's values arrive just where the step wants them.
    for (int i = 0; i < decomposition.grid.velocity; ++i) {
      const GridPosition peer{(at.velocity + i) % decomposition.grid.velocity, at.toroidal};
      const Block theirs = decomposition.state(peer) & block;
      window.trades.push_back(
          {peer.velocity, home.block & decomposition.collision_window(peer, index), lent,
           theirs.size(), window.first + Offset{theirs.slices.first} * block.n_points()});
      lent += window.trades.back().lent.size();
    }
    borrowed += block.size();
    if (block.size() == 0) continue;

    window.step = make_step(window.space.emplace(home, block));
    if (collisions_need_fields(home.model, block)) {
      window.fields = {home.device, window.space->per_point(home.model.n_field())};
    }
  }
}

// A GPU's messages travel while finish() waits, so each of those comes after work is queued.
void TransposedCollisionStep::apply(Registers& registers, const Complex* fields) {
  for (Window& window : windows_) send_out(window, registers);
  windows_.front().exchange.finish();
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    collide(windows_[i], registers, fields);
    send_back(windows_[i], registers);
    if (i + 1 < windows_.size()) windows_[i + 1].exchange.finish();
    if (i > 0) windows_[i - 1].exchange.finish();
  }
  for (Window& window : windows_) {
    window.exchange.finish();
    unpack(window, registers);
  }
}

StatePointer TransposedCollisionStep::place_of(const Window& window, const Trade& trade,
                                               Registers& registers) {
  return &trade == &window.trades.front() ? registers[2].data() + trade.borrowed_at
                                          : registers[1].data() + trade.lent_at;
}

void TransposedCollisionStep::send_out(Window& window, Registers& registers) const {
  for (const Trade& trade : window.trades) {
    copy_overlap(home_.device, home_.block, registers.state(), trade.lent,
                 place_of(window, trade, registers));
  }
  for (const Trade& trade : std::span(window.trades).subspan(1)) {
    window.exchange.send(trade.peer, registers[1].data() + trade.lent_at, trade.lent.size());
    window.exchange.receive(trade.peer, registers[2].data() + trade.borrowed_at, trade.borrowed);
  }
  window.exchange.start();
}

void TransposedCollisionStep::collide(Window& window, Registers& registers,
                                      const Complex* fields) const {
  if (!window.space) return;
  const Block& block = window.space->block;
  if (!window.fields.empty()) {
    const Interval each_field{0, home_.model.n_field()};
    copy_overlap(home_.device, home_.block.with_slices(each_field), fields,
                 block.with_slices(each_field), window.fields.data());
  }
  // A lone window may fill register 0, but then register 1 has nothing left to send.
  window.step->advance(registers[2].data() + window.first, window.fields.data(),
                       windows_.size() == 1 ? CollisionScratch::in(registers[0], registers[1])
                                            : CollisionScratch::in_halves_of(registers[0]));
}

void TransposedCollisionStep::send_back(Window& window, Registers& registers) {
  for (const Trade& trade : std::span(window.trades).subspan(1)) {
    window.exchange.send(trade.peer, registers[2].data() + trade.borrowed_at, trade.borrowed);
    window.exchange.receive(trade.peer, registers[1].data() + trade.lent_at, trade.lent.size());
  }
  window.exchange.start();
}

void TransposedCollisionStep::unpack(const Window& window, Registers& registers) const {
  for (const Trade& trade : window.trades) {
    copy_overlap(home_.device, trade.lent, place_of(window, trade, registers), home_.block,
                 registers.state());
  }
}

}  // namespace larmor
