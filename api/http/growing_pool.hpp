#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace tutti::http {

/// Runs every job at once, on a new thread if none is idle. Threads that stay idle end.
class GrowingPool {
 public:
  /// Waits for the jobs.
  ~GrowingPool();

  /// `job` must not throw. If this throws, for want of a thread, the job never runs.
  void run(std::function<void()> job);

 private:
  using Threads = std::list<std::jthread>;

  void work(Threads::iterator self);

  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool closing_ = false;
  Threads threads_;
  Threads retired_;  ///< A thread cannot join itself.
};

}  // namespace tutti::http
