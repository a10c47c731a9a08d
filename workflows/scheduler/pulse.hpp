#pragma once

#include <atomic>
#include <chrono>

namespace tutti {

/// Lets another thread tell a loop that is stuck from one that works or has nothing to do.
class Pulse {
 public:
  using Clock = std::chrono::steady_clock;

  void work() { since_ = Clock::now(); }
  void rest() { since_ = resting; }

  /// Whether one piece of work has taken longer than `limit`, and still goes on.
  [[nodiscard]] bool is_stuck(Clock::duration limit) const {
    return since_.load() < Clock::now() - limit;
  }

 private:
  static constexpr Clock::time_point resting = Clock::time_point::max();

  std::atomic<Clock::time_point> since_ = resting;
};

/// Of the process, like the watchdog that reads it.
inline Pulse scheduler_pulse;

}  // namespace tutti
