#include "api/http/growing_pool.hpp"

#include <chrono>
#include <utility>

namespace tutti::http {

GrowingPool::~GrowingPool() {
  {
    const std::lock_guard lock{mutex_};
    closing_ = true;
  }
  changed_.notify_all();
  threads_.clear();
}

void GrowingPool::run(std::function<void()> job) {
  {
    const std::lock_guard lock{mutex_};
    if (idle_ <= jobs_.size()) {
      Threads added(1);
      added.front() = std::jthread{[this, self = added.begin()] { work(self); }};
      threads_.splice(threads_.end(), added);
      ++idle_;
    }
    jobs_.push_back(std::move(job));
  }
  changed_.notify_one();
}

void GrowingPool::work(Threads::iterator self) {
  constexpr std::chrono::seconds patience{30};
  std::unique_lock lock{mutex_};
  while (changed_.wait_for(lock, patience, [this] { return closing_ || !jobs_.empty(); })) {
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    --idle_;
    lock.unlock();
    job();
    lock.lock();
    ++idle_;
  }
  --idle_;
  retired_.clear();
  retired_.splice(retired_.end(), threads_, self);
}

}  // namespace tutti::http
