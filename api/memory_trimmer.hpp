#pragma once

#include <atomic>
#include <thread>

namespace tutti::api {

/// Gives freed memory back to the system a few seconds after some work, which malloc does not do
/// by itself: a daemon would stay as large as its busiest moment made it.
class MemoryTrimmer {
 public:
  MemoryTrimmer();

  /// For any thread. Never blocks.
  void note_work();

 private:
  void run(const std::stop_token& stop);

  std::atomic<bool> has_worked_ = false;
  std::jthread thread_;
};

}  // namespace tutti::api
