#include "storage/execution_queue.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "storage/execution_rows.hpp"
#include "storage/maintenance.hpp"
#include "storage/rows.hpp"
#include "storage/update_rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using enum ExecutionStatus;

Error busy(const std::string& deployment, const std::string& obstacle, std::string_view advice) {
  return invalid(fmt::format("deployment '{}' is busy: {}; {}", deployment, obstacle, advice),
                 "existing_running_execution_error");
}

/// The status that a cancel moves an execution to; nothing where it does not apply.
std::optional<ExecutionStatus> status_after(Transaction& db, const ExecutionRecord& execution,
                                            CancelMode mode) {
  const auto wanted =
      static_cast<ExecutionStatus>(static_cast<int>(cancelling) + static_cast<int>(mode));
  if (execution.status == queued) return cancelled;
  if (execution.status < wanted) return wanted;
  const bool still_running =
      db.text("SELECT owner FROM executions WHERE key = ?", {execution.key}).has_value();
  if (execution.status == cancelled && mode == CancelMode::kill && still_running) {
    return kill_cancelling;
  }
  return std::nullopt;
}

/// An operation that a cancel left running must not set a whole child execution going.
void require_parent_at_work(Transaction& db, const ExecutionRecord& execution) {
  const std::optional<std::string> parent = db.text(
      "SELECT id FROM executions WHERE key = ? AND status LIKE '%cancel%'", {execution.parent});
  if (!parent) return;
  throw Error{Error::Kind::forbidden,
              fmt::format("the parent execution, {}, is cancelled: resume that one", *parent),
              "forbidden_while_cancelling"};
}

/// A resume skips what was done, which is wrong once another execution may have undone it.
void require_not_overtaken(Transaction& db, const ExecutionRecord& execution) {
  for (const Key running :
       db.integers("SELECT key FROM executions WHERE deployment = ? AND ended_at IS NULL",
                   {execution.deployment})) {
    mark_overtaken(db, running);
  }
  const std::optional<std::string> later =
      db.text("SELECT overtaken_by FROM executions WHERE key = ?", {execution.key});
  if (!later) return;
  throw conflict(
      fmt::format("cannot resume execution {}: '{}' has changed the deployment since; "
                  "start '{}' anew, or force the resume",
                  execution.id, *later, execution.workflow));
}

/// How many more of a group's executions may be active.
std::int64_t room_in(Transaction& db, Key group) {
  return db
      .integer(
          "SELECT concurrency - (SELECT count(*) FROM executions WHERE execution_group = g.key "
          "AND status IN ('pending', 'started', 'cancelling', 'force_cancelling', "
          "'kill_cancelling')) FROM execution_groups g WHERE key = ?",
          {group})
      .value_or(0);
}

void make_pending(Transaction& db, Key execution) {
  db.execute("UPDATE executions SET status = 'pending' WHERE key = ?", {execution});
  make_latest(db, execution);
}

}  // namespace

Key submit_execution(Transaction& db, const Cipher& cipher, const Submission& submission) {
  ExecutionRecord execution = submission.execution;
  const Key deployment = execution.deployment.value();
  const std::string name = found(db.text("SELECT id FROM deployments WHERE key = ?", {deployment}),
                                 "deployment", execution.deployment_id);
  require_parent_at_work(db, execution);

  const bool queues = submission.when_busy == WhenBusy::queue || execution.group;
  const std::optional<MaintenanceState> maintenance = maintenance_state(db);
  const bool held = maintenance && !submission.despite_maintenance && !execution.parent;
  if (held && !queues) throw maintenance->refusal();
  const std::string obstacle = execution_in_the_way(db, deployment);
  if (!obstacle.empty() && !queues && submission.when_busy == WhenBusy::refuse) {
    throw busy(name, obstacle, "wait for it, cancel it, or ask to queue");
  }
  execution.status = queues && (held || !obstacle.empty() || execution.group) ? queued : pending;

  if (execution.id.empty()) execution.id = random_uuid();
  const Key key = insert_execution(db, cipher, execution);
  db.execute(
      "INSERT INTO stages (execution, number, name, handles_failure, memo) VALUES (?, 0, '', 0, ?)",
      {key, sql::Blob{cipher.seal_value(submission.memo)}});
  if (submission.update) insert_update(db, cipher, key, deployment, *submission.update);
  if (execution.status == pending) make_latest(db, key);
  // A child must not wait behind a queue that stands still.
  if (execution.parent && execution.status == queued) dequeue(db, deployment);
  return key;
}

void reopen_execution(Transaction& db, const ExecutionRecord& execution, ExecutionStatus status,
                      bool force) {
  if (execution.status != failed && execution.status != cancelled) {
    throw conflict(fmt::format("cannot resume execution {}: its status is '{}'", execution.id,
                               to_string(execution.status)));
  }
  require_parent_at_work(db, execution);
  if (const auto maintenance = maintenance_state(db); maintenance && !execution.parent) {
    throw maintenance->refusal();
  }
  require_update_target(db, execution);
  if (!force) require_not_overtaken(db, execution);
  const std::string obstacle = execution_in_the_way(db, execution.deployment.value());
  if (!obstacle.empty()) throw busy(execution.deployment_id, obstacle, "wait for it, or cancel it");
  db.execute(
      "UPDATE executions SET status = ?, resumed_at = ?, resume_forced = ?, error = '', "
      "ended_at = NULL, overtaken_by = NULL, settings = ? WHERE key = ?",
      {to_string(status), current_time(), force, settings_column(execution.settings),
       execution.key});
  if (status == pending) make_latest(db, execution.key);
}

bool is_cancellable(Transaction& db, const ExecutionRecord& execution, CancelMode mode) {
  return status_after(db, execution, mode).has_value();
}

std::vector<Key> cancel_executions(Transaction& db, const Cipher& cipher,
                                   std::vector<Key> executions, CancelMode mode, Time now) {
  std::vector<Key> ended;
  for (std::size_t next = 0; next < executions.size(); ++next) {
    const Key key = executions[next];
    const auto status = status_after(db, find_execution(db, cipher, key).value(), mode);
    if (status == cancelled) {
      end_execution(db, key, cancelled, "", now);
      ended.push_back(key);
    } else if (status) {
      db.execute("UPDATE executions SET status = ? WHERE key = ?", {to_string(*status), key});
    }
    for (const Key child : db.integers("SELECT key FROM executions WHERE parent = ?", {key})) {
      executions.push_back(child);
    }
  }
  // Only now, so that none of those to be cancelled starts first.
  for (const Key key : ended) {
    for (const Key started_now : dequeue_after(db, key)) executions.push_back(started_now);
  }
  return executions;
}

std::optional<Key> dequeue(Transaction& db, Key deployment) {
  std::optional<Key> next;
  std::optional<Key> group;
  db.for_each(
      "SELECT key, execution_group FROM executions WHERE deployment = ? AND status = 'queued' "
      "AND (parent IS NOT NULL OR NOT EXISTS (SELECT 1 FROM maintenance)) AND NOT EXISTS "
      "(SELECT 1 FROM executions WHERE deployment = ? "
      "AND status NOT IN ('queued', 'terminated', 'failed', 'cancelled')) ORDER BY key LIMIT 1",
      {deployment, deployment}, [&](Row& row) {
        next = row.integer();
        group = row.optional_integer();
      });
  if (group && room_in(db, *group) <= 0) {
    // The place that the group waits for may be held by the parent of a child that waits here.
    next = db.integer(
        "SELECT min(key) FROM executions WHERE deployment = ? AND status = 'queued' "
        "AND parent IS NOT NULL",
        {deployment});
  }
  if (next) make_pending(db, *next);
  return next;
}

std::vector<Key> fill_group(Transaction& db, Key group) {
  const std::int64_t room = room_in(db, group);
  if (room <= 0 || maintenance_state(db)) return {};
  std::vector<Key> next = db.integers(
      "SELECT x.key FROM executions x JOIN execution_groups g ON g.key = x.execution_group "
      "WHERE x.execution_group = ? AND x.status = 'queued' AND (g.alongside = 1 OR NOT EXISTS "
      "(SELECT 1 FROM executions o WHERE o.deployment = x.deployment "
      "AND o.status NOT IN ('terminated', 'failed', 'cancelled') "
      "AND (o.status <> 'queued' OR o.key < x.key))) ORDER BY x.key LIMIT ?",
      {group, room});
  for (const Key execution : next) make_pending(db, execution);
  return next;
}

std::vector<Key> dequeue_after(Transaction& db, Key execution) {
  Key deployment = 0;
  std::optional<Key> group;
  db.for_each("SELECT deployment, execution_group FROM executions WHERE key = ?", {execution},
              [&](Row& row) {
                deployment = row.integer();
                group = row.optional_integer();
              });
  std::vector<Key> next = group ? fill_group(db, *group) : std::vector<Key>{};
  if (const std::optional<Key> its_own = dequeue(db, deployment)) next.push_back(*its_own);
  return next;
}

}  // namespace tutti
