#include "equation/fields/all_reduce.hpp"

#include <utility>

#include "runtime/parallel/parallel_kernels.hpp"

namespace larmor {
namespace {

// visit(peer) for the other members, each rank starting with the one after it, to spread the load.
template <class Visitor>
void for_each_peer(Interval members, int rank, Visitor visit) {
  for (int step = 1; step < members.count; ++step) {
    visit(members.first + (rank - members.first + step) % members.count);
  }
}

}  // namespace

AllReduce::AllReduce(Team& team, Device& device)
    : device_(device), exchange_(team, device, Route::moments) {}

void AllReduce::start(Complex* buffer, std::vector<SharedSum> sums) {
  const int rank = exchange_.ranks().rank();
  std::erase_if(sums, [&](const SharedSum& sum) { return !sum.members.contains(rank); });
  buffer_ = buffer;
  sums_ = std::move(sums);

  std::size_t size = 0;
  for (const SharedSum& sum : sums_)
    size += std::size_t{1} * sum.share_of(rank).count * (sum.members.count - 1);
  if (received_.size() < size) received_ = {device_, size};

  Complex* next = received_.data();
  for (const SharedSum& sum : sums_) {
    for_each_peer(sum.members, rank, [&](int peer) {
      exchange_.send(peer, buffer_ + sum.first + sum.share_of(peer).first,
                     sum.share_of(peer).count);
      exchange_.receive(peer, next, sum.share_of(rank).count);
      next += sum.share_of(rank).count;
    });
  }
  exchange_.start();
  round_ = Round::scatter;
}

void AllReduce::advance() {
  exchange_.finish();
  if (std::exchange(round_, Round::none) != Round::scatter) return;

  const int rank = exchange_.ranks().rank();
  const Complex* next = received_.data();
  for (const SharedSum& sum : sums_) {
    const Interval mine = sum.share_of(rank);
    Complex* values = buffer_ + sum.first;
    if (mine.count > 0 && sum.members.count > 1) {
      device_.launch(AddParts{mine.count, sum.members.count - 1, next, values + mine.first});
      next += static_cast<Offset>(mine.count) * (sum.members.count - 1);
    }
    for_each_peer(sum.members, rank, [&](int peer) {
      exchange_.send(peer, values + mine.first, mine.count);
      exchange_.receive(peer, values + sum.share_of(peer).first, sum.share_of(peer).count);
    });
  }
  exchange_.start();
  round_ = Round::gather;
}

void AllReduce::finish() {
  while (round_ != Round::none) advance();
}

}  // namespace larmor
