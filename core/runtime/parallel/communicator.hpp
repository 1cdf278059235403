#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/device/complex.hpp"

namespace larmor {

// A group of ranks, and its collective operations on host memory. A default one is this process
// alone, and needs no MPI.
class Communicator {
 public:
  struct Handle;  // the MPI communicator; see mpi_handle.hpp

  Communicator() = default;
  explicit Communicator(std::shared_ptr<const Handle> handle);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  const Handle& handle() const { return *handle_; }

  // Ranks on one node have the same number, which is the lowest rank there.
  int node_of(int rank) const { return nodes_[rank]; }
  const std::vector<int>& nodes() const { return nodes_; }

  // The ranks of one colour, in the order of their keys.
  Communicator split(int colour, int key) const;

  // Every rank gets the same result, to the bit, so all can act on it alike.
  void sum(std::span<double> values) const;
  void sum(std::span<Complex> values) const { sum(parts_of(values)); }
  void max(std::span<double> values) const;
  double min(double value) const;
  std::uint64_t wrapping_sum(std::uint64_t value) const;
  bool any(bool value) const { return min(value ? 0 : 1) == 0; }

  // Only the root gets the result.
  void sum_to_root(std::span<Complex> values) const;

  // Takes the root's.
  void broadcast(std::string& bytes) const { broadcast_text(bytes, 0); }
  template <class T>
  void broadcast_value(T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    broadcast_bytes(&value, sizeof value);
  }

  // Takes the text of the lowest rank that has any.
  void share_first(std::string& text) const;

  void barrier() const;

 private:
  static std::span<double> parts_of(std::span<Complex> values) {
    return {reinterpret_cast<double*>(values.data()), 2 * values.size()};
  }
  void broadcast_bytes(void* bytes, int count, int from = 0) const;
  void broadcast_text(std::string& bytes, int from) const;
  void reduce(std::span<double> values) const;

  std::shared_ptr<const Handle> handle_;
  int rank_ = 0;
  int size_ = 1;
  std::vector<int> nodes_ = std::vector<int>(1);
};

}  // namespace larmor
