#include "runtime/parallel/network_benchmark.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/device/buffer.hpp"
#include "runtime/parallel/exchange.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

// What rank `from` sends rank `to`, for every peer in turn.
template <class Ends>
std::vector<Complex> pattern(int size, Offset count, Ends ends) {
  std::vector<Complex> values;
  for (int peer = 0; peer < size; ++peer) {
    const auto [from, to] = ends(peer);
    for (Offset i = 0; i < count; ++i) {
      values.push_back({static_cast<double>(from == to ? 0 : from * size + to),
                        static_cast<double>(from == to ? 0 : i)});
    }
  }
  return values;
}

NetworkSample time_all_to_all(Team& team, Device& device, Offset count) {
  constexpr int repeats = 7;
  const int rank = team.all.rank();
  const int size = team.all.size();
  const Buffer<Complex> outgoing(
      device, pattern(size, count, [&](int peer) { return std::pair(rank, peer); }));
  const Buffer<Complex> incoming(device, outgoing.size());
  Exchange exchange(team, device, Route::collision_transpose);
  team.sent = {};

  std::vector<double> seconds(repeats);
  for (double& time : seconds) {
    team.all.barrier();
    const auto start = std::chrono::steady_clock::now();
    for (int step = 1; step < size; ++step) {
      const int peer = (rank + step) % size;
      exchange.send(peer, outgoing.data() + peer * count, count);
      exchange.receive(peer, incoming.data() + peer * count, count);
    }
    exchange.start();
    exchange.finish();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  const std::vector<Complex> arrived = incoming.download();
  const std::vector<Complex> expected =
      pattern(size, count, [&](int peer) { return std::pair(peer, rank); });
  if (!std::equal(
          arrived.begin(), arrived.end(), expected.begin(),
          [](const Complex& a, const Complex& b) { return a.re == b.re && a.im == b.im; })) {
    throw ResourceError("the network changed the data that it carried");
  }

  team.all.max(seconds);
  std::sort(seconds.begin(), seconds.end());
  double bytes[] = {team.sent.total(), team.sent.total_off_node()};
  team.all.sum(bytes);
  return {bytes[0] / repeats / size, bytes[1] / bytes[0], seconds[repeats / 2]};
}

}  // namespace

std::vector<NetworkSample> benchmark_network(const Communicator& ranks, Device& device,
                                             bool cuda_aware, double most_bytes) {
  constexpr Offset growth = 8;
  if (ranks.size() < 2)
    throw InputError("--benchmark-network needs at least 2 ranks: start it with mpirun");
  Team team(ranks, {ranks.size(), 1}, cuda_aware);
  std::vector<NetworkSample> samples;
  for (auto count = std::max<Offset>(
           1, static_cast<Offset>(most_bytes / sizeof(Complex) / (ranks.size() - 1)));
       count > 0 && samples.size() < 5; count /= growth) {
    samples.insert(samples.begin(), time_all_to_all(team, device, count));
  }
  return samples;
}

}  // namespace larmor
