#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "storage/execution_status.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

/// What an event or a task is about. A field that does not apply is empty.
struct Subject {
  std::string node;
  std::string instance;
  std::string operation;
  std::string source;  ///< The ends of a relationship, as instance ids.
  std::string target;
};

/// An event, or a line of an operation's log.
struct Event {
  Time at;
  std::string type;   ///< "task_started"; empty for a log line.
  std::string level;  ///< "info"; empty for an event.
  std::string message;
  Subject subject;
};

struct EventRecord {
  Key key = 0;                ///< Rises in the order of storing.
  std::int64_t sequence = 0;  ///< Within the execution, from 1 and without gaps.
  Event event;
  std::string execution_id;
  std::string workflow;
  std::string blueprint_id;
  std::string deployment_id;
  std::string deployment_display_name;
  std::string execution_group_id;
};

/// How far one task has come.
struct TaskProgress {
  TaskState state = TaskState::pending;
  int retry_number = 0;  ///< Of the attempt that runs, ran last or, if rescheduled, comes next.
  int max_retries = 0;
  std::optional<Time> started_at;
  std::optional<Time> ended_at;
  std::optional<Time> due_at;         ///< When a rescheduled task runs again.
  std::optional<Time> pending_since;  ///< The first of a run of "pending" answers.
  std::string message;                ///< Why it failed, or what it waits for.
};

/// Names one task for good. Executors know it as the idempotency key.
[[nodiscard]] std::string operation_id(std::string_view execution_id, int stage, std::int64_t task);

struct OperationRecord {
  std::string id;
  std::string execution_id;
  int stage = 0;
  Subject subject;
  TaskProgress progress;
};

/// One of an execution's task graphs, and how far it has come.
struct GraphRecord {
  int stage = 0;
  std::string name;
  std::optional<Time> started_at;  ///< Of its first task.

  // Only when its contents are asked for.
  Value graph;
  std::map<std::int64_t, OperationRecord> tasks;  ///< Those that have made progress.
  OrderedMap<std::string> nodes;                  ///< Of the deployment's instances, as it is now.
};

/// What executions have done. The Journal writes it.
class History : public Table {
 public:
  using Table::Table;

  /// Sorting by a time gives the order of storing, so a page never changes once it is full. A range
  /// on `_storage_id` continues a reading.
  [[nodiscard]] Page<EventRecord> events(const Reach& reach, const ListQuery& query) const;

  /// Deletes the events that match, of executions that have ended, and returns how many.
  std::int64_t remove_events(const Reach& reach, const ListQuery& query);

  [[nodiscard]] std::vector<GraphRecord> graphs(Key execution, bool with_contents) const;

  /// The operations that have had an attempt.
  [[nodiscard]] Page<OperationRecord> operations(const Reach& reach, const ListQuery& query) const;
};

}  // namespace tutti
