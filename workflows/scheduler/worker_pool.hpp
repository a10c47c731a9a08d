#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tutti {

/// Runs each job at once, on an idle thread or a new one. The scheduler's slots bound their number.
class WorkerPool {
 public:
  /// For one thread at a time. The job must not throw.
  void run(std::function<void()> job);

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;  ///< Guards the jobs and the idle count.
  std::condition_variable_any has_job_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  std::vector<std::jthread> threads_;  ///< Last, so that they end before the rest goes.
};

}  // namespace tutti
