#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace tutti::api {

/// Gives freed memory back to the system a few seconds after some work, which malloc does not do
/// by itself: a daemon would stay as large as its busiest moment made it.
class MemoryTrimmer {
 public:
  /// `drop_caches` is called first, if those seconds brought no more work.
  explicit MemoryTrimmer(std::function<void()> drop_caches);

  /// For any thread. Never blocks.
  void note_work();

 private:
  void run(const std::stop_token& stop);

  std::function<void()> drop_caches_;
  std::atomic<bool> has_worked_ = false;
  std::jthread thread_;
};

}  // namespace tutti::api
