#include "storage/executions.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "storage/execution_rows.hpp"
#include "storage/maintenance.hpp"
#include "storage/rows.hpp"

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
std::optional<ExecutionStatus> status_after(CancelMode mode, ExecutionStatus status,
                                            bool still_running) {
  const auto wanted =
      static_cast<ExecutionStatus>(static_cast<int>(cancelling) + static_cast<int>(mode));
  if (status == queued) return cancelled;
  if (status == cancelled && mode == CancelMode::kill && still_running) return kill_cancelling;
  if (status < wanted) return wanted;
  return std::nullopt;
}

bool cancel_one(Transaction& db, const ExecutionRecord& execution, CancelMode mode, Time now) {
  const bool owned =
      db.text("SELECT owner FROM executions WHERE key = ?", {execution.key}).has_value();
  const std::optional<ExecutionStatus> next = status_after(mode, execution.status, owned);
  if (next == cancelled) {
    end_execution(db, execution.key, cancelled, "", now);
  } else if (next) {
    db.execute("UPDATE executions SET status = ? WHERE key = ?", {to_string(*next), execution.key});
  }
  return next.has_value();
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
  const std::optional<std::string> later = db.text(
      "SELECT workflow FROM executions other WHERE deployment = ? AND dry_run = 0 AND EXISTS "
      "(SELECT 1 FROM events WHERE execution = other.key AND type = 'workflow_node_event' "
      "AND key > (SELECT max(key) FROM events WHERE execution = ?)) ORDER BY key",
      {execution.deployment, execution.key});
  if (!later) return;
  throw conflict(
      fmt::format("cannot resume execution {}: '{}' has changed the states of instances since; "
                  "start '{}' anew, or force the resume",
                  execution.id, *later, execution.workflow));
}

}  // namespace

ExecutionRecord Executions::submit(const ExecutionRecord& execution, WhenBusy when_busy,
                                   const Value& memo, bool despite_maintenance) {
  const Key deployment = execution.deployment.value();
  const std::string sealed_memo = cipher_.seal_value(memo);
  ExecutionRecord submitted = execution;
  if (submitted.id.empty()) submitted.id = random_uuid();
  return database_.write([&](Transaction& db) {
    const std::string name =
        found(db.text("SELECT id FROM deployments WHERE key = ?", {deployment}), "deployment",
              execution.deployment_id);
    require_parent_at_work(db, execution);
    const std::optional<MaintenanceState> maintenance = maintenance_state(db);
    const bool held = maintenance && !despite_maintenance && !execution.parent;
    if (held && when_busy != WhenBusy::queue) throw maintenance->refusal();
    const std::string obstacle = execution_in_the_way(db, deployment);
    if (!obstacle.empty() && when_busy == WhenBusy::refuse) {
      throw busy(name, obstacle, "wait for it, cancel it, or ask to queue");
    }
    submitted.status =
        (held || !obstacle.empty()) && when_busy == WhenBusy::queue ? queued : pending;
    const Key key = insert_execution(db, cipher_, submitted);
    db.execute(
        "INSERT INTO stages (execution, number, name, handles_failure, memo) VALUES (?, 0, '', 0, "
        "?)",
        {key, sql::Blob{sealed_memo}});
    if (submitted.status == pending) make_latest(db, key);
    // A child must not wait behind a queue that stands still.
    if (maintenance && execution.parent) dequeue(db, deployment);
    return find_execution(db, cipher_, key).value();
  });
}

std::vector<Key> Executions::cancel(Key execution, CancelMode mode, Time now) {
  return database_.write([&](Transaction& db) {
    const ExecutionRecord record = found(find_execution(db, cipher_, execution), "execution");
    if (!cancel_one(db, record, mode, now) && mode != CancelMode::kill) {
      throw invalid(fmt::format("cannot cancel execution {}: its status is '{}'", record.id,
                                to_string(record.status)),
                    "illegal_action_error");
    }
    std::vector<Key> family{execution};
    for (std::size_t next = 0; next < family.size(); ++next) {
      for (const Key child :
           db.integers("SELECT key FROM executions WHERE parent = ?", {family[next]})) {
        cancel_one(db, find_execution(db, cipher_, child).value(), mode, now);
        family.push_back(child);
      }
    }
    return family;
  });
}

void Executions::resume(Key execution, bool force,
                        const std::optional<ExecutionSettings>& settings) {
  database_.write([&](Transaction& db) {
    const ExecutionRecord record = found(find_execution(db, cipher_, execution), "execution");
    if (!force && (record.status == started || record.status == pending)) return;
    if (record.status != failed && record.status != cancelled) {
      throw conflict(fmt::format("cannot resume execution {}: its status is '{}'", record.id,
                                 to_string(record.status)));
    }
    require_parent_at_work(db, record);
    if (const auto maintenance = maintenance_state(db); maintenance && !record.parent) {
      throw maintenance->refusal();
    }
    if (!force) require_not_overtaken(db, record);
    const std::string obstacle = execution_in_the_way(db, record.deployment.value());
    if (!obstacle.empty()) throw busy(record.deployment_id, obstacle, "wait for it, or cancel it");
    db.execute(
        "UPDATE executions SET status = 'pending', resumed_at = ?, resume_forced = ?, "
        "error = '', ended_at = NULL, settings = ? WHERE key = ?",
        {current_time(), force, settings_column(settings.value_or(record.settings)), execution});
    make_latest(db, execution);
  });
}

std::optional<ExecutionRecord> Executions::find(const Reach& reach, const std::string& id) const {
  return database_.read([&](Transaction& db) {
    return execution_listing().find(db, reach, "e.id = ?", {id},
                                    [&](Row& row) { return read_execution(row, cipher_); });
  });
}

ExecutionRecord Executions::get(const Reach& reach, const std::string& id) const {
  return get_within(*this, reach, "execution", id);
}

ExecutionRecord Executions::get(Key execution) const {
  return found(
      database_.read([&](Transaction& db) { return find_execution(db, cipher_, execution); }),
      "execution");
}

Page<ExecutionRecord> Executions::list(const Reach& reach, const ListQuery& query) const {
  return execution_listing().page(database_, reach, query,
                                  [&](Row& row) { return read_execution(row, cipher_); });
}

std::int64_t Executions::remove(const Reach& reach, const ListQuery& query) {
  return database_.write([&](Transaction& db) {
    std::int64_t removed = 0;
    for (const Key key : execution_listing().keys(db, reach, query)) {
      const std::int64_t rows = db.execute(
          "DELETE FROM executions WHERE key = ? AND ended_at IS NOT NULL AND owner IS NULL "
          "AND EXISTS (SELECT 1 FROM deployments d WHERE d.key = executions.deployment "
          "AND d.latest_execution <> executions.key AND d.create_execution <> executions.id)",
          {key});
      if (rows > 0) db.execute("UPDATE executions SET parent = NULL WHERE parent = ?", {key});
      removed += rows;
    }
    return removed;
  });
}

Value Executions::first_memo(Key execution) const {
  const std::optional<std::string> sealed = database_.read([&](Transaction& db) {
    return db.text("SELECT memo FROM stages WHERE execution = ? AND number = 0", {execution});
  });
  return sealed ? cipher_.open_value(*sealed) : Value{};
}

}  // namespace tutti
