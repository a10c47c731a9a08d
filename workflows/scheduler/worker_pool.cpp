#include "workflows/scheduler/worker_pool.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "core/log.hpp"

namespace tutti {

void WorkerPool::run(std::function<void()> job) {
  std::unique_lock lock{mutex_};
  jobs_.push_back(std::move(job));
  const bool needs_thread = jobs_.size() > idle_;
  lock.unlock();
  has_job_.notify_one();
  if (!needs_thread) return;
  try {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  } catch (const std::system_error& error) {
    if (threads_.empty()) throw;
    log(LogLevel::warning, fmt::format("an operation waits for a thread: {}", error.what()));
  }
}

void WorkerPool::serve(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (true) {
    ++idle_;
    if (!has_job_.wait(lock, stop, [&] { return !jobs_.empty(); })) return;
    --idle_;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job, {})();
    lock.lock();
  }
}

}  // namespace tutti
