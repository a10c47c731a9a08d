#include "api/http/growing_pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace tutti::http {
namespace {

constexpr std::chrono::milliseconds moment{2};
constexpr std::chrono::seconds longest_idle{30};

}  // namespace

GrowingPool::GrowingPool() : lanes_(std::max(1U, std::thread::hardware_concurrency())) {}

GrowingPool::~GrowingPool() {
  Lock lock{mutex_};
  closing_ = true;
  called_.notify_all();
  finished_.wait(lock, [this] { return threads_.empty(); });
}

void GrowingPool::run(std::function<void()> job) {
  Lock lock{mutex_};
  const bool notifies = call_worker();
  jobs_.push_back(std::move(job));
  lock.unlock();
  if (notifies) called_.notify_one();
}

bool GrowingPool::call_worker() {
  if (is_calling_ || (has_lookout_ && std::ranges::min(lanes_) > Clock::now())) return false;
  if (idle_ == 0) {
    Threads added(1);
    added.front() = std::jthread{[this, self = added.begin()] { work(self); }};
    threads_.splice(threads_.end(), added);
    ++idle_;
  }
  is_calling_ = true;
  return true;
}

void GrowingPool::work(Threads::iterator self) {
  Lock lock{mutex_};
  while (true) {
    called_.wait_for(lock, longest_idle, [this] { return is_calling_ || closing_; });
    --idle_;
    if (!std::exchange(is_calling_, false)) break;
    run_jobs(lock);
    ++idle_;
  }
  retired_.clear();
  retired_.splice(retired_.end(), threads_, self);
  finished_.notify_one();
}

void GrowingPool::run_jobs(Lock& lock) {
  while (!jobs_.empty()) {
    Clock::time_point& lane = *std::ranges::min_element(lanes_);
    const Clock::time_point now = Clock::now();
    if (const Clock::time_point free_at = lane; free_at > now) {
      if (std::exchange(has_lookout_, true)) return;
      lock.unlock();
      std::this_thread::sleep_until(free_at);
      lock.lock();
      has_lookout_ = false;
      continue;
    }
    lane = now + moment;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    try {
      if (!jobs_.empty() && call_worker()) called_.notify_one();
    } catch (const std::system_error&) {
      // With no thread to be had, the rest wait for one that we have.
    }
    lock.unlock();
    job();
    lock.lock();
    if (lane == now + moment) lane = {};
  }
}

}  // namespace tutti::http
