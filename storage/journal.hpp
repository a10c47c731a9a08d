#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/topology_change.hpp"
#include "storage/executions.hpp"
#include "storage/history.hpp"
#include "storage/table.hpp"

namespace tutti {

/// The right to write for an execution. It lapses when another scheduler claims that execution.
struct Lease {
  Key execution = 0;
  std::int64_t epoch = 0;
};

struct PropertyChange {
  std::string instance;
  Strings path;
  std::optional<Value> value;  ///< Nothing erases.
};

struct StageRecord {
  int number = 0;
  std::string name;
  Value graph;  ///< Null when the workflow has yet to be asked for its first step.
  Value memo;
  bool handles_failure = false;
};

struct TaskRecord {
  int stage = 0;
  std::uint32_t task = 0;
  Subject subject;
  TaskProgress progress;
  Value result;
};

/// What a scheduler learns when it looks at an execution.
struct Claim {
  Lease lease;
  ExecutionRecord execution;

  /// This claim started the execution or took it over, so `stage` and `tasks` are filled in. A
  /// dry run has changed nothing, and always gets its first stage.
  bool fresh = false;
  bool forced = false;  ///< By a force-resume.
  StageRecord stage;
  std::vector<TaskRecord> tasks;  ///< Those of the stage that have made progress.
};

/// All that has happened to one execution since the last commit.
struct JournalEntry {
  struct End {
    ExecutionStatus status = ExecutionStatus::terminated;
    std::string error;
    Time at;
    bool restart_on_resume = false;
    bool interrupted = false;  ///< Whatever still runs has been told to stop.
  };

  Lease lease;
  std::optional<TopologyChange> change;  ///< Applied before the rest.
  std::optional<StageRecord> stage;
  std::vector<TaskRecord> tasks;   ///< Of two for one task, the later stands.
  OrderedMap<std::string> states;  ///< By instance.
  std::vector<PropertyChange> properties;
  std::vector<Event> events;
  std::int64_t total_operations = 0;
  std::int64_t finished_operations = 0;
  std::optional<End> end;
  bool release = false;  ///< It has ended, and none of its operations still runs.
};

struct CommitResult {
  std::vector<Key> lost;      ///< Deleted, or another scheduler's: nothing was written for these.
  std::vector<Key> dequeued;  ///< Their turn has come.
  bool added_schedules = false;
};

/// In a cluster, only what Cluster::adopt has given to this manager. The rest counts as deleted.
enum class Claiming { any, adopted };

/// The scheduler's side of the store.
class Journal : public TableWithPlans {
 public:
  using TableWithPlans::TableWithPlans;

  /// The executions that are active, or that a scheduler left without releasing.
  [[nodiscard]] std::vector<Key> unfinished() const;
  /// Those of them that have been cancelled.
  [[nodiscard]] std::vector<Key> cancelling() const;

  /// Makes `owner` the scheduler of each execution that is active, and starts those that are
  /// pending. One that is queued or ended is reported as it is; one that is deleted is left out.
  std::vector<Claim> claim(const std::vector<Key>& executions, const std::string& owner, Time now,
                           Claiming claiming = Claiming::any);

  CommitResult commit(const std::vector<const JournalEntry*>& entries);

  /// An operation's checkpoint. A lapsed lease is a conflict.
  void save_properties(const Lease& lease, const std::vector<PropertyChange>& changes);
};

}  // namespace tutti
