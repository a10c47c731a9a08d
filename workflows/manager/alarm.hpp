#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "core/time.hpp"

namespace tutti {

/// A thread that does some work at the times that the work itself names, and sleeps in between.
class Alarm {
 public:
  /// Returns when to be called again; nothing for not until it is woken.
  using Work = std::function<std::optional<Time>(Time now)>;

  /// Calls `work` at once. If it throws, that is logged and it is called again a little later.
  void start(Work work);
  void wake();
  /// Returns once `work` no longer runs. Any thread may call it.
  void stop();

 private:
  void run(const Work& work, const std::stop_token& stop);

  std::mutex mutex_;  ///< Guards `woken_`.
  std::condition_variable_any changed_;
  bool woken_ = false;
  std::once_flag stopped_;
  std::jthread thread_;
};

}  // namespace tutti
