#include "storage/execution_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "storage/deployment_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

ExecutionSettings read_settings(Row& row) {
  const Value stored = parse_json(row.bytes());
  const auto count = [&](const char* name) { return static_cast<int>(stored[name].as_integer()); };
  return {.task_retries = count("task_retries"),
          .task_retry_interval = Duration{stored["task_retry_interval"].as_integer()},
          .subgraph_retries = count("subgraph_retries"),
          .concurrency = count("concurrency"),
          .wait_after_fail = Duration{stored["wait_after_fail"].as_integer()}};
}

std::optional<std::string_view> null_if_empty(std::string_view text) {
  if (text.empty()) return std::nullopt;
  return text;
}

std::optional<Key> deployment_of(Transaction& db, Key execution) {
  return db.integer("SELECT deployment FROM executions WHERE key = ?", {execution});
}

/// What follows from an end for the execution's deployment, group and schedule.
void follow_end(Transaction& db, Key execution, ExecutionStatus status) {
  if (const auto deployment = deployment_of(db, execution)) refresh_status(db, *deployment);
  collect_by_outcome(db, execution);
  if (status != ExecutionStatus::failed) return;
  db.execute(
      "UPDATE schedules SET enabled = 0, version = version + 1 WHERE stop_on_fail = 1 "
      "AND key = (SELECT schedule FROM executions WHERE key = ?)",
      {execution});
}

}  // namespace

const sql::Listing& execution_listing() {
  using Type = sql::Field::Type;
  static const sql::Listing listing{
      .columns =
          "e.key, e.id, e.tenant, e.created_by, e.visibility, e.created_at, e.deployment, d.id, "
          "d.display_name, e.blueprint_id, e.workflow, e.workflow_task, e.parameters, "
          "e.allow_custom_parameters, e.dry_run, e.settings, e.parent, e.execution_group, "
          "e.schedule, e.scheduled_for, e.status, e.error, e.resumed_at, e.started_at, "
          "e.ended_at, e.total_operations, e.finished_operations, "
          "(SELECT id FROM execution_groups WHERE key = e.execution_group)",
      .from = "executions e LEFT JOIN deployments d ON d.key = e.deployment",
      .searched = "executions e",
      .key = "e.key",
      .owned = "e",
      .owner = execution_owner,
      .fields = {{"id", "e.id"},
                 {"workflow_id", "e.workflow"},
                 {"deployment_id", "d.id", Type::text,
                  "(SELECT id FROM deployments WHERE key = e.deployment)", of_deployment},
                 {"deployment_display_name", "d.display_name", Type::text,
                  "(SELECT display_name FROM deployments WHERE key = e.deployment)", of_deployment},
                 {"execution_group_id", "g.id", Type::text, "", in_execution_group},
                 {"_group_id", "g.id", Type::text, "", in_execution_group},
                 {"blueprint_id", "e.blueprint_id"},
                 {"status", "e.status"},
                 {"status_display", "replace(e.status, 'terminated', 'completed')"},
                 {"is_dry_run", "e.dry_run", Type::boolean},
                 {"is_system_workflow", "(0 * e.key)", Type::boolean},
                 {"created_at", "e.created_at", Type::time, "e.key"},
                 {"error", "e.error"},
                 {"resume", "(e.resumed_at IS NOT NULL)", Type::boolean},
                 {"allow_custom_parameters", "e.allow_custom_parameters", Type::boolean},
                 {"total_operations", "e.total_operations", Type::integer},
                 {"finished_operations", "e.finished_operations", Type::integer},
                 {"scheduled_for", "e.scheduled_for", Type::time},
                 {"_update_id",
                  "(SELECT id FROM deployments WHERE key = e.deployment) || '-' || e.id"},
                 {"_update_state",
                  "CASE WHEN e.status = 'terminated' THEN 'successful' WHEN e.status IN ('failed', "
                  "'cancelled') THEN 'failed' ELSE 'executing_workflow' END"},
                 {"started_at", "e.started_at", Type::time},
                 {"ended_at", "e.ended_at", Type::time}},
      .order = "e.id"};
  return listing;
}

ExecutionRecord read_execution(Row& row, const Cipher& cipher) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .deployment = row.optional_integer(),
          .deployment_id = row.text(),
          .deployment_display_name = row.text(),
          .blueprint_id = row.text(),
          .workflow = row.text(),
          .workflow_task = row.text(),
          .parameters = cipher.open_value(row.bytes()).as_map(),
          .allow_custom_parameters = row.boolean(),
          .dry_run = row.boolean(),
          .settings = read_settings(row),
          .parent = row.optional_integer(),
          .group = row.optional_integer(),
          .schedule = row.optional_integer(),
          .scheduled_for = row.optional_time(),
          .status = execution_status_from(row.bytes()),
          .error = row.text(),
          .resumed_at = row.optional_time(),
          .started_at = row.optional_time(),
          .ended_at = row.optional_time(),
          .total_operations = row.integer(),
          .finished_operations = row.integer(),
          .group_id = row.text()};
}

std::optional<ExecutionRecord> find_execution(Transaction& db, const Cipher& cipher,
                                              Key execution) {
  return execution_listing().find(db, "e.key = ?", {execution},
                                  [&](Row& row) { return read_execution(row, cipher); });
}

std::string settings_column(const ExecutionSettings& settings) {
  return to_json(Map{{"task_retries", settings.task_retries},
                     {"task_retry_interval", settings.task_retry_interval.count()},
                     {"subgraph_retries", settings.subgraph_retries},
                     {"concurrency", settings.concurrency},
                     {"wait_after_fail", settings.wait_after_fail.count()}});
}

Key insert_execution(Transaction& db, const Cipher& cipher, const ExecutionRecord& execution) {
  const Ownership& owner = execution.ownership;
  const std::optional<Key> key = db.integer(
      "INSERT INTO executions (id, tenant, created_by, visibility, created_at, deployment, "
      "blueprint_id, parent, workflow, workflow_task, allow_custom_parameters, dry_run, settings, "
      "status, execution_group, schedule, scheduled_for, parameters) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO NOTHING RETURNING key",
      {execution.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
       execution.deployment, execution.blueprint_id, execution.parent, execution.workflow,
       execution.workflow_task, execution.allow_custom_parameters, execution.dry_run,
       settings_column(execution.settings), to_string(execution.status), execution.group,
       execution.schedule, execution.scheduled_for,
       sql::Blob{cipher.seal_value(execution.parameters)}});
  if (!key) throw conflict(fmt::format("execution '{}' already exists", execution.id));
  return *key;
}

Key insert_finished_execution(Transaction& db, const Cipher& cipher,
                              const ExecutionRecord& execution) {
  const Key key = insert_execution(db, cipher, execution);
  start_execution(db, key, execution.ownership.created_at);
  end_execution(db, key, ExecutionStatus::terminated, "", execution.ownership.created_at);
  return key;
}

void start_execution(Transaction& db, Key execution, Time at) {
  std::string message;
  db.for_each("SELECT started_at IS NULL, workflow FROM executions WHERE key = ?", {execution},
              [&](Row& row) {
                const char* verb = row.boolean() ? "Starting" : "Resuming";
                message = fmt::format("{} '{}' workflow execution", verb, row.bytes());
              });
  db.execute(
      "UPDATE executions SET status = 'started', started_at = coalesce(started_at, ?) "
      "WHERE key = ?",
      {at, execution});
  append_events(db, execution, {{.at = at, .type = "workflow_started", .message = message}});
}

void mark_overtaken(Transaction& db, Key execution) {
  // Events' keys tell the order of commits. The clock stands in for events that were deleted.
  db.execute(
      "UPDATE executions SET overtaken_by = later.workflow FROM executions later, "
      "(SELECT key, at FROM events WHERE execution = ? AND type = 'workflow_node_event' "
      "ORDER BY sequence DESC LIMIT 1) last_change "
      "WHERE later.key = ? AND later.dry_run = 0 AND executions.deployment = later.deployment "
      "AND executions.status IN ('failed', 'cancelled') AND executions.key <> later.key "
      "AND executions.overtaken_by IS NULL AND coalesce(last_change.key > (SELECT key FROM events "
      "WHERE execution = executions.key ORDER BY sequence DESC LIMIT 1), "
      "last_change.at >= executions.ended_at)",
      {execution, execution});
}

void end_execution(Transaction& db, Key execution, ExecutionStatus status, const std::string& error,
                   Time at) {
  // A kill of what a cancel left running ends the execution a second time, which is no news.
  std::optional<std::string> workflow =
      db.text("SELECT workflow FROM executions WHERE key = ? AND ended_at IS NULL", {execution});
  db.execute("UPDATE executions SET status = ?, error = ?, ended_at = ? WHERE key = ?",
             {to_string(status), error, at, execution});
  follow_end(db, execution, status);
  mark_overtaken(db, execution);
  if (!workflow) return;
  const std::string_view how =
      status == ExecutionStatus::terminated ? "succeeded" : to_string(status);
  std::string message = fmt::format("'{}' workflow execution {}", *workflow, how);
  if (status == ExecutionStatus::failed) message += ": " + error;
  append_events(db, execution,
                {{.at = at, .type = fmt::format("workflow_{}", how), .message = message}});
}

void append_events(Transaction& db, Key execution, const std::vector<Event>& events) {
  if (events.empty()) return;
  std::int64_t sequence =
      db.integer("SELECT max(sequence) FROM events WHERE execution = ?", {execution}).value_or(0);
  for (const Event& event : events) {
    const Subject& subject = event.subject;
    db.execute(
        "INSERT INTO events (execution, sequence, at, type, level, message, node, instance, "
        "operation, source, target) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {execution, ++sequence, event.at, null_if_empty(event.type), null_if_empty(event.level),
         event.message, subject.node, subject.instance, subject.operation, subject.source,
         subject.target});
  }
  const std::int64_t logs = std::ranges::count(events, "", &Event::type);
  db.execute(
      "UPDATE executions SET event_count = event_count + ?, log_count = log_count + ?, "
      "info_count = info_count + ? WHERE key = ?",
      {std::ssize(events) - logs, logs, std::ranges::count(events, "info", &Event::level),
       execution});
}

void make_latest(Transaction& db, Key execution) {
  const Key deployment = deployment_of(db, execution).value();
  db.execute("UPDATE deployments SET latest_execution = ? WHERE key = ?", {execution, deployment});
  refresh_status(db, deployment);
}

std::string execution_in_the_way(Transaction& db, Key deployment) {
  std::string description;
  db.for_each(
      "SELECT id, workflow, status FROM executions WHERE deployment = ? "
      "AND status NOT IN ('terminated', 'failed', 'cancelled') ORDER BY key LIMIT 1",
      {deployment}, [&](Row& row) {
        const Strings facts{row.text(), row.text(), row.text()};
        description = fmt::format("execution {} ('{}') is {}", facts[0], facts[1], facts[2]);
      });
  return description;
}

void collect_by_outcome(Transaction& db, Key execution) {
  db.execute(
      "INSERT INTO group_members SELECT target.key, e.deployment FROM executions e "
      "JOIN execution_groups g ON g.key = e.execution_group JOIN deployment_groups target "
      "ON target.key = CASE e.status WHEN 'terminated' THEN g.success_group "
      "WHEN 'failed' THEN g.failure_group END WHERE e.key = ? ON CONFLICT DO NOTHING",
      {execution});
}

}  // namespace tutti
