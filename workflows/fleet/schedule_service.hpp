#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflows/manager/execution_service.hpp"

namespace tutti {

/// The schedules that a blueprint's `default_schedules` asks for, with relative times counted from
/// `ownership.created_at`. Throws an Error that names the one at fault.
[[nodiscard]] std::vector<ScheduleRecord> declared_schedules(const Plan& plan,
                                                             const Ownership& ownership);

class ScheduleService {
 public:
  ScheduleService(Store& store, Dispatcher& dispatcher, ExecutionService& executions)
      : store_{store}, dispatcher_{dispatcher}, executions_{executions} {}

  /// Takes what a user may say of a schedule. Its workflow and parameters are checked now.
  ScheduleRecord add(const Caller& caller, ScheduleRecord schedule);
  /// `change` may be called again, if the schedule runs meanwhile.
  ScheduleRecord edit(const Caller& caller, const std::string& deployment, const std::string& id,
                      const std::function<void(ScheduleRecord&)>& change);
  [[nodiscard]] ScheduleRecord get(const Caller& caller, const std::string& deployment,
                                   const std::string& id) const;

  /// Starts what is due, and returns when the next one is.
  std::optional<Time> run_due(Time now);

 private:
  [[nodiscard]] StartRequest request_of(const ScheduleRecord& schedule) const;
  void check(const Caller& caller, ScheduleRecord& schedule) const;
  [[nodiscard]] Submission prepare_run(const ScheduleRecord& schedule, Time due, Time now) const;
  void run(ScheduleRecord schedule, Time now);

  Store& store_;
  Dispatcher& dispatcher_;
  ExecutionService& executions_;
};

}  // namespace tutti
