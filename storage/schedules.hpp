#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/executions.hpp"
#include "storage/timetable.hpp"

namespace tutti {

struct ScheduleRecord {
  Key key = 0;
  std::string id;       ///< Unique within its deployment.
  Ownership ownership;  ///< The tenant and the visibility are the deployment's.
  Key deployment = 0;
  std::string deployment_id;
  std::string workflow;
  Map parameters;
  Map arguments;  ///< force, dry_run, allow_custom_parameters, wait_after_fail
  Timetable timetable;
  std::int64_t slip = 0;  ///< Minutes by which a run may be late.
  bool stop_on_fail = false;
  bool enabled = true;
  std::optional<Time> next;
  std::string error;  ///< Why its last occurrence started nothing.

  // The store keeps these.
  std::int64_t version = 0;
  std::string latest_execution;  ///< An id.
  std::optional<ExecutionStatus> latest_status;
};

/// What an update means to do, beyond the plan in its memo. None of it happens before the
/// deployment moves to that plan.
struct UpdateIntent {
  Time based_on;  ///< The deployment's `updated_at` when the update was worked out.
  Key blueprint = 0;
  bool reshapes = false;  ///< The graphs of stopped executions will no longer fit.
  Strings providers;      ///< Whose capabilities the plan reads. These alone count at once.

  // What the blueprint declares anew.
  std::vector<Label> labels;
  Strings dropped_schedules;  ///< Ids. They go before the new ones come.
  std::vector<ScheduleRecord> schedules;
};

class Schedules : public Table {
 public:
  using Table::Table;

  /// A taken id is a conflict.
  void add(const ScheduleRecord& schedule);
  [[nodiscard]] Page<ScheduleRecord> list(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] Tallies summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const;
  /// False, and nothing is stored, if it has changed since it was read. `run` is submitted in the
  /// same transaction and gets its key, so an occurrence starts one execution at most.
  [[nodiscard]] bool save(const ScheduleRecord& schedule, Submission* run = nullptr);
  void remove(Key schedule);

  /// The enabled ones whose next occurrence has come, the earliest first.
  [[nodiscard]] std::vector<ScheduleRecord> due(Time now, std::int64_t most) const;
  [[nodiscard]] std::optional<Time> next_due() const;
};

}  // namespace tutti
