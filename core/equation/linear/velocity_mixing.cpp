#include "equation/linear/velocity_mixing.hpp"

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

Batch interior_of(Interval pairs, int block) {
  const int first = std::min(divide_up(pairs.first, block) * block, pairs.end());
  return {first - pairs.first, std::max(0, pairs.end() / block * block - first)};
}

}  // namespace

VelocityMixing::VelocityMixing(const PhaseSpace& space, int block_size,
                               const std::function<Matrix(int, int)>& matrix_of)
    : space_(space),
      block_(block_size / 2),
      interior_(interior_of(space.block.pairs(), block_)),
      exported_(space.device, space.precision(),
                space.per_point(2 * (space.view().n_pairs - interior_.count))),
      imported_(
          space.device, space.precision(),
          space.per_point(2 * (space.block.pairs().widened(block_).count - space.view().n_pairs))),
      exchange_(space.team, space.device, Route::pitch_neighbours) {
  const PhaseSpaceView& view = space.view();
  const int padding = divide_up(block_, MixVelocities::tile) * MixVelocities::tile - block_;
  std::vector<MixVelocities::Coupling> couplings;
  for (int t = 0; t < view.n_theta; ++t) {
    for (int s = 0; s < view.n_species; ++s) {
      const Matrix matrix = matrix_of(t, s);
      for (int column = 0; column < matrix.columns(); column += 2) {
        const int first_row = column / block_size * block_size;
        for (int row = first_row; row < first_row + block_size; row += 2) {
          couplings.push_back({{matrix(row, column), matrix(row + 1, column)},
                               {matrix(row, column + 1), matrix(row + 1, column + 1)}});
        }
        couplings.resize(couplings.size() + padding);
      }
    }
  }
  couplings_ = {space.device, couplings};
}

void VelocityMixing::share(const Perturbation& state) {
  const PhaseSpaceView& view = space_.view();
  const Interval held = space_.block.pairs();
  const Interval needed = held.widened(block_);
  const auto exported = [&](int pair) {
    return view.slice(exported_.data(),
                      2 * (pair < interior_.first ? pair : pair - interior_.count));
  };
  const int tail = interior_.first + interior_.count;
  for (const Batch edge : {Batch{0, interior_.first}, Batch{tail, held.count - tail}}) {
    if (edge.count > 0) space_.device.launch(ExportPairs{view, state, edge, exported(edge.first)});
  }

  for (int peer = 0; peer < exchange_.ranks().size(); ++peer) {
    const Interval theirs = space_.decomposition.state({peer, 0}).pairs();
    const Interval incoming = theirs & needed;
    if (peer == exchange_.ranks().rank() || incoming.count == 0) continue;
    const Interval outgoing = held & theirs.widened(block_);
    const int place =
        incoming.first - needed.first - (incoming.first > held.first ? held.count : 0);
    exchange_.send(peer, exported(outgoing.first - held.first),
                   space_.per_point(2 * outgoing.count));
    exchange_.receive(peer, view.slice(imported_.data(), 2 * place),
                      space_.per_point(2 * incoming.count));
  }
  exchange_.start();
}

void VelocityMixing::apply(const Perturbation& state, Batch batch, StatePointer base,
                           StatePointer out) {
  if (batch.count == 0) return;
  if (batch.first < interior_.first ||
      batch.first + batch.count > interior_.first + interior_.count) {
    exchange_.finish();
  }
  const PhaseSpaceView& view = space_.view();
  const StatePointer after = view.slice(imported_.data(), 2 * (view.first_pair % block_));
  space_.device.launch(MixVelocities{view, state, batch, block_, couplings_.data(),
                                     imported_.data(), after, base, out});
}

}  // namespace larmor
