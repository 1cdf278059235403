#include "runtime/parallel/communicator.hpp"

#include <algorithm>

#include "runtime/parallel/mpi_handle.hpp"

// MPI's default error handler ends every rank, so its results need no checks.
namespace larmor {

Communicator::Communicator(std::shared_ptr<const Handle> handle) : handle_(std::move(handle)) {
  MPI_Comm_rank(handle_->comm, &rank_);
  MPI_Comm_size(handle_->comm, &size_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(handle_->comm, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  int lowest = rank_;
  MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
  MPI_Comm_free(&node);
  nodes_.resize(size_);
  MPI_Allgather(&lowest, 1, MPI_INT, nodes_.data(), 1, MPI_INT, handle_->comm);
}

Communicator Communicator::split(int colour, int key) const {
  if (size_ == 1) return *this;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(handle_->comm, colour, key, &part);
  return Communicator(std::make_shared<Handle>(Handle{part}));
}

void Communicator::reduce(std::span<double> values) const {
  constexpr std::size_t most = 1 << 27;
  for (std::size_t first = 0; size_ > 1 && first < values.size(); first += most) {
    double* data = &values[first];
    MPI_Reduce(is_root() ? MPI_IN_PLACE : data, data,
               static_cast<int>(std::min(most, values.size() - first)), MPI_DOUBLE, MPI_SUM, 0,
               handle_->comm);
  }
}

// MPI_Allreduce need not round alike on every rank.
void Communicator::sum(std::span<double> values) const {
  if (size_ == 1) return;
  reduce(values);
  MPI_Bcast(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, 0, handle_->comm);
}

void Communicator::sum_to_root(std::span<Complex> values) const { reduce(parts_of(values)); }

void Communicator::max(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                handle_->comm);
}

double Communicator::min(double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MIN, handle_->comm);
  return value;
}

std::uint64_t Communicator::wrapping_sum(std::uint64_t value) const {
  if (size_ == 1) return value;
  std::vector<std::uint64_t> values(size_);
  MPI_Allgather(&value, 1, MPI_UINT64_T, values.data(), 1, MPI_UINT64_T, handle_->comm);
  std::uint64_t total = 0;
  for (const std::uint64_t share : values) total += share;
  return total;
}

void Communicator::broadcast_bytes(void* bytes, int count, int from) const {
  if (size_ > 1) MPI_Bcast(bytes, count, MPI_BYTE, from, handle_->comm);
}

void Communicator::broadcast_text(std::string& bytes, int from) const {
  int length = static_cast<int>(bytes.size());
  broadcast_bytes(&length, sizeof length, from);
  bytes.resize(length);
  broadcast_bytes(bytes.data(), length, from);
}

void Communicator::share_first(std::string& text) const {
  const int first = static_cast<int>(min(text.empty() ? size_ : rank_));
  if (first < size_) broadcast_text(text, first);
}

void Communicator::barrier() const {
  if (size_ > 1) MPI_Barrier(handle_->comm);
}

}  // namespace larmor
