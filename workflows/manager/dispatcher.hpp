#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/manager/alarm.hpp"
#include "workflows/manager/folders.hpp"
#include "workflows/manager/settings.hpp"
#include "workflows/scheduler/service.hpp"

namespace tutti {

/// The manager's line to the scheduler, whether that is in this process or in another.
class Dispatcher {
 public:
  /// Takes the scheduler's role, unless the settings say `observer`.
  Dispatcher(const ManagerSettings& settings, Store& store, const Folders& folders,
             const Registry& registry);

  /// Once started, a daemon calls `run_due` at the times that it returns.
  void keep_time_for(Alarm::Work run_due);

  void start();
  void stop(Duration grace);

  /// Throws Error unless this process runs workflows.
  void require_scheduler() const;

  /// The execution has changed in the store.
  void attend(Key execution);
  /// The same for a schedule.
  void attend_to_schedules();

  /// The execution as soon as it has ended; else as it is after `patience`, or once we stop.
  [[nodiscard]] ExecutionRecord wait_for_end(Key execution, Duration patience);

 private:
  void wake_waiters();

  Path data_folder_;
  Store& store_;

  std::mutex mutex_;  ///< Guards the next two.
  std::uint64_t wakings_ = 0;
  bool stopped_ = false;
  std::condition_variable woken_;

  Alarm::Work run_due_;
  Alarm alarm_;
  std::optional<SchedulerService> scheduler_;
};

}  // namespace tutti
