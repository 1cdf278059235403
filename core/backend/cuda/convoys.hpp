#pragma once

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <string_view>
#include <vector>

namespace larmor {

// Brings together threads that have the same series of kernels to run, so that each kernel is
// launched once for all of them. A GPU starts too few kernels a second for small cases to fill it
// one by one.
//
// Only so many convoys run at once. Threads gather while they wait for a turn, so none ever waits
// for company.
class Convoys {
 public:
  // Runs the series for each of these arguments, and returns when all are done.
  using Run = std::function<void(std::vector<const char*> arguments)>;

  Convoys(int at_once, std::size_t most_members) : free_(at_once), most_members_(most_members) {}

  // Returns once the arguments have been through `run`, or that of a thread with the same `kinds`.
  // What that throws is thrown to all its members.
  void join(std::string_view kinds, const char* arguments, const Run& run) {
    Member self{kinds, arguments, {}};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&self);
    self.woken.wait(lock, [&] {
      return self.is_done || (free_ > 0 && !waiting_.empty() && waiting_.front() == &self);
    });
    if (!self.is_done) lead(lock, kinds, run);
    if (self.failure) std::rethrow_exception(self.failure);
  }

 private:
  struct Member {
    std::string_view kinds;
    const char* arguments;
    std::condition_variable woken;
    bool is_done = false;
    std::exception_ptr failure = nullptr;
  };

  void lead(std::unique_lock<std::mutex>& lock, std::string_view kinds, const Run& run) {
    std::vector<Member*> members;
    std::vector<const char*> arguments;
    waiting_.remove_if([&](Member* member) {
      if (member->kinds != kinds || members.size() == most_members_) return false;
      members.push_back(member);
      arguments.push_back(member->arguments);
      return true;
    });
    --free_;
    wake_next_leader();
    lock.unlock();
    std::exception_ptr failure;
    try {
      run(std::move(arguments));
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    ++free_;
    wake_next_leader();
    for (Member* member : members) {
      member->is_done = true;
      member->failure = failure;
      member->woken.notify_one();
    }
  }

  void wake_next_leader() {
    if (free_ > 0 && !waiting_.empty()) waiting_.front()->woken.notify_one();
  }

  std::mutex mutex_;
  std::list<Member*> waiting_;
  int free_;
  std::size_t most_members_;
};

}  // namespace larmor
