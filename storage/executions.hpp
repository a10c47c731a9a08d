#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/execution_status.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

/// Stored with the execution, so that it runs the same way after a restart.
struct ExecutionSettings {
  int task_retries = 60;  ///< -1 is unlimited.
  Duration task_retry_interval = std::chrono::seconds{15};
  int subgraph_retries = 0;
  int concurrency = 32;  ///< Operations at once.
  Duration wait_after_fail = std::chrono::seconds{600};
};

struct ExecutionRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  std::optional<Key> deployment;  ///< Nothing for an upload.
  std::string deployment_id;
  std::string deployment_display_name;
  std::string blueprint_id;
  std::string workflow;       ///< "install"
  std::string workflow_task;  ///< "cloudify.plugins.workflows.install"
  Map parameters;
  bool allow_custom_parameters = false;
  bool dry_run = false;
  ExecutionSettings settings;
  std::optional<Key> parent;  ///< The execution whose cancel also cancels this one.
  std::optional<Key> group;
  std::optional<Key> schedule;
  std::optional<Time> scheduled_for;

  // The store keeps these.
  ExecutionStatus status = ExecutionStatus::pending;
  std::string error;
  std::optional<Time> resumed_at;  ///< When a user last asked for that.
  std::optional<Time> started_at;
  std::optional<Time> ended_at;
  std::int64_t total_operations = 0;
  std::int64_t finished_operations = 0;
  std::string group_id;
};

/// What to do when the deployment has an active or queued execution already.
enum class WhenBusy { refuse, queue, run_alongside };

struct UpdateIntent;

/// An execution that is ready to be stored.
struct Submission {
  ExecutionRecord execution;
  WhenBusy when_busy = WhenBusy::refuse;
  Value memo;
  bool despite_maintenance = false;
  std::shared_ptr<const UpdateIntent> update;  ///< Null for other workflows.
};

enum class CancelMode { cancel, force, kill };

/// The requests that users make of executions. After each, tell the scheduler to attend to it.
class Executions : public Table {
 public:
  using Table::Table;

  /// Needs `deployment`; makes an id if there is none, and a taken one is a conflict. `memo` is the
  /// workflow's first. A refusal names the execution in the way. Maintenance mode counts as busy,
  /// except for a child execution.
  ExecutionRecord submit(const ExecutionRecord& execution, WhenBusy when_busy,
                         const Value& memo = {});
  ExecutionRecord submit(const Submission& submission);

  /// Returns the executions to attend to: this one, its descendants, and those whose turn has come.
  std::vector<Key> cancel(Key execution, CancelMode mode, Time now);

  /// Refused if a later execution has changed instances' states or the graph, unless `force`, which
  /// also interrupts and repeats what a cancel left running. `settings` replace the stored ones,
  /// unless the execution is still running.
  void resume(Key execution, bool force, const std::optional<ExecutionSettings>& settings = {});

  [[nodiscard]] std::optional<ExecutionRecord> find(const Reach& reach,
                                                    const std::string& id) const;
  [[nodiscard]] ExecutionRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] ExecutionRecord get(Key execution) const;
  [[nodiscard]] Page<ExecutionRecord> list(const Reach& reach, const ListQuery& query) const;

  [[nodiscard]] Tallies summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const;

  /// Deletes those that match and are over, with their events, and returns how many. It spares a
  /// blueprint's upload, and a deployment's creation and latest execution.
  std::int64_t remove(const Reach& reach, const ListQuery& query);

  /// The memo that it was submitted with.
  [[nodiscard]] Value first_memo(Key execution) const;
};

}  // namespace tutti
