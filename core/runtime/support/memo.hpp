#pragma once

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <unordered_map>

namespace larmor {

// The latest results of a costly function, for any thread. A key must hold all that its result
// depends on. Two threads that ask for the same one compute it once.
template <class Result>
class Memo {
 public:
  explicit Memo(std::size_t most_key_bytes) : room_(most_key_bytes) {}

  Result get(const std::string& key, const std::function<Result()>& compute) {
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] = results_.try_emplace(key);
    std::packaged_task<Result()> task(compute);
    if (is_new) {
      entry->second = task.get_future().share();
      keys_.push_back(&entry->first);
      used_ += key.size();
    }
    const std::shared_future<Result> result = entry->second;
    for (; used_ > room_; keys_.pop_front()) {
      used_ -= keys_.front()->size();
      results_.erase(results_.find(*keys_.front()));
    }
    lock.unlock();
    if (is_new) task();
    return result.get();
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_future<Result>> results_;
  std::deque<const std::string*> keys_;  // oldest first
  std::size_t room_;
  std::size_t used_ = 0;
};

}  // namespace larmor
