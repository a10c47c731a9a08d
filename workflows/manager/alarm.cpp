#include "workflows/manager/alarm.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/log.hpp"

namespace tutti {

using namespace std::chrono_literals;

void Alarm::start(Work work) {
  thread_ = std::jthread{
      [this, work = std::move(work)](const std::stop_token& stop) { run(work, stop); }};
}

void Alarm::wake() {
  const std::scoped_lock lock{mutex_};
  woken_ = true;
  changed_.notify_one();
}

void Alarm::stop() {
  std::call_once(stopped_, [this] { thread_ = {}; });
}

void Alarm::run(const Work& work, const std::stop_token& stop) {
  // A wait counts nanoseconds, which reach only to the year 2262.
  constexpr Duration longest_sleep = 24h * 365;
  while (!stop.stop_requested()) {
    const Time now = current_time();
    Time next = now + longest_sleep;
    try {
      next = std::min(next, work(now).value_or(next));
    } catch (const std::exception& error) {
      log(LogLevel::error, fmt::format("timed work must wait: {}", error.what()));
      next = now + 5s;
    }
    std::unique_lock lock{mutex_};
    changed_.wait_until(lock, stop, next, [this] { return woken_; });
    woken_ = false;
  }
}

}  // namespace tutti
