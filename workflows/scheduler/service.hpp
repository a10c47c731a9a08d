#pragma once

#include <memory>
#include <string>

#include "core/files.hpp"
#include "core/time.hpp"
#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/scheduler/options.hpp"

namespace tutti {

/// The Scheduler on a thread of its own, with the real clock and a pool of workers. It holds the
/// data folder's SchedulerRole. Any thread may call it.
class SchedulerService {
 public:
  /// Throws Error if another process has the role; `holder` is what they will be told of this one.
  /// Nothing runs, and `registry` is not read, before start.
  SchedulerService(const Path& folder, const std::string& holder, Store& store,
                   const Registry& registry, SchedulerOptions options);
  /// Stops, with no grace.
  ~SchedulerService();

  /// With `run_all`, this resumes whatever is unfinished.
  void start();

  /// The execution was submitted, cancelled, resumed or deleted: look at it in the store.
  void attend(Key execution);

  /// Starts nothing more, lets running operations finish for `grace`, then interrupts them, and
  /// returns when they have ended. Unfinished executions are left for the next scheduler. Another
  /// thread may call it again to shorten the wait.
  void stop(Duration grace);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tutti
