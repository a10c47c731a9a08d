#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace tutti::http {

/// Runs jobs in order, in one lane for each core. A job that takes over a moment loses its lane to
/// the next, on a new thread if none is idle. So quick jobs do not crowd each other, and no job
/// waits for one that blocks. Threads that stay idle end.
class GrowingPool {
 public:
  GrowingPool();
  /// Waits for the jobs.
  ~GrowingPool();

  /// `job` must not throw. If this throws, for want of a thread, the job never runs.
  void run(std::function<void()> job);

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;
  using Threads = std::list<std::jthread>;

  /// Sees to it that some thread will look at the queue. True if that takes a notification.
  bool call_worker();
  void work(Threads::iterator self);
  void run_jobs(Lock& lock);

  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable called_;
  std::condition_variable finished_;
  std::deque<std::function<void()>> jobs_;
  std::vector<Clock::time_point> lanes_;  ///< When each is free at the latest.
  std::size_t idle_ = 0;
  bool is_calling_ = false;   ///< A thread is on its way to the queue.
  bool has_lookout_ = false;  ///< A thread waits for a lane.
  bool closing_ = false;
  Threads threads_;
  Threads retired_;  ///< A thread cannot join itself.
};

}  // namespace tutti::http
