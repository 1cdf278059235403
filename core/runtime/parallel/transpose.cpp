#include "runtime/parallel/transpose.hpp"

#include "runtime/parallel/parallel_kernels.hpp"

namespace larmor {
namespace {

CopyBox::Strides strides_of(const Block& block) {
  return {block.n_points(), block.toroidal.count * block.radial.count, block.radial.count};
}

Offset corner_of(const Block& part, const Block& whole) {
  const CopyBox::Strides strides = strides_of(whole);
  return (part.slices.first - whole.slices.first) * strides.slice +
         (part.theta.first - whole.theta.first) * strides.theta +
         (part.toroidal.first - whole.toroidal.first) * strides.toroidal + part.radial.first -
         whole.radial.first;
}

}  // namespace

void copy_overlap(Device& device, const Block& from, StatePointer source, const Block& to,
                  StatePointer target, bool add) {
  const Block box = from & to;
  if (box.size() == 0) return;
  device.launch(CopyBox{box.slices.count, box.theta.count, box.toroidal.count, box.radial.count,
                        source + corner_of(box, from), strides_of(from),
                        target + corner_of(box, to), strides_of(to), add});
}

Transpose::Transpose(Team& team, Device& device, Route route)
    : device_(device), exchange_(team, device, route) {}

void Transpose::start(const Division& from, const Division& to, StatePointer source,
                      StatePointer outgoing, StatePointer incoming) {
  const int rank = exchange_.ranks().rank();
  const int size = exchange_.ranks().size();
  const Block held = from(rank);
  target_block_ = to(rank);
  pieces_.clear();
  for (int step = 0; step < size; ++step) {
    const int peer = (rank + step) % size;
    const Block leaving = held & to(peer);
    const Block arriving = from(peer) & target_block_;
    copy_overlap(device_, held, source, leaving, peer == rank ? incoming : outgoing);
    if (peer != rank) {
      exchange_.send(peer, outgoing, leaving.size());
      exchange_.receive(peer, incoming, arriving.size());
      outgoing += leaving.size();
    }
    pieces_.emplace_back(arriving, incoming);
    incoming += arriving.size();
  }
  exchange_.start();
}

void Transpose::finish(StatePointer target, bool add) {
  exchange_.finish();
  for (const auto& [block, values] : pieces_)
    copy_overlap(device_, block, values, target_block_, target, add);
}

}  // namespace larmor
