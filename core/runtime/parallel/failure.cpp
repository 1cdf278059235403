#include "runtime/parallel/failure.hpp"

#include <filesystem>
#include <new>
#include <optional>

namespace larmor {
namespace {

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return ResourceError("not enough host memory");
  } catch (const std::filesystem::filesystem_error& error) {
    return ResourceError(error.what());
  }
}

Error naming_rank(const Error& error, int rank) {
  return {error.status(), "rank " + std::to_string(rank) + ": " + error.what()};
}

}  // namespace

ExitStatus guard(const World& world, const std::function<ExitStatus()>& work,
                 const std::function<void(const Error&)>& report) {
  ExitStatus status{};
  const std::optional<Error> error = failure_of([&] { status = work(); });
  const Communicator& ranks = world.ranks();
  if (!error) {
    world.leave(status != ExitStatus::stopped);
  } else if (!world.all_failed()) {
    if (world.claim_report()) report(naming_rank(*error, ranks.rank()));
    World::abort(error->status());
  }
  if (ranks.rank() == ranks.min(error ? ranks.rank() : ranks.size())) report(*error);
  ranks.barrier();  // mpirun ends every rank as soon as one exits with a failure
  return error ? error->status() : status;
}

void on_each(const Communicator& ranks, const std::function<void()>& work) {
  std::string failure;
  std::exception_ptr own;  // which may say more than its message
  const auto remembering = [&] {
    try {
      work();
    } catch (const Error&) {
      own = std::current_exception();
      throw;
    }
  };
  if (const std::optional<Error> error = failure_of(remembering)) {
    const Error named = ranks.is_root() ? *error : naming_rank(*error, ranks.rank());
    failure = static_cast<char>(named.status()) + std::string(named.what());
  }
  ranks.share_first(failure);
  if (own && ranks.is_root()) std::rethrow_exception(own);
  if (!failure.empty()) throw Error(static_cast<ExitStatus>(failure[0]), failure.substr(1));
}

void on_root(const Communicator& ranks, const std::function<void()>& work) {
  on_each(ranks, [&] {
    if (ranks.is_root()) work();
  });
}

}  // namespace larmor
