#include "storage/journal.hpp"

#include <utility>

#include "core/value_path.hpp"
#include "storage/execution_queue.hpp"
#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"
#include "storage/topology_rows.hpp"
#include "storage/update_rows.hpp"

namespace tutti {
namespace {

using sql::Blob;
using sql::Row;
using sql::Transaction;

/// The execution's deployment, if the lease still holds; it then does until the commit.
std::optional<Key> deployment_under(Transaction& db, const Lease& lease) {
  return db.integer("SELECT deployment FROM executions WHERE key = ? AND epoch = ? FOR UPDATE",
                    {lease.execution, lease.epoch});
}

void save_changes(TopologyRows& topology, const std::vector<PropertyChange>& changes) {
  OrderedMap<std::vector<const PropertyChange*>> by_instance;
  for (const PropertyChange& change : changes) by_instance[change.instance].push_back(&change);
  for (const auto& [instance, its_changes] : by_instance) {
    std::optional<Map> properties = topology.runtime_properties(instance);
    if (!properties) continue;  // An execution that runs alongside has removed it.
    for (const PropertyChange* change : its_changes) {
      change_at(*properties, change->path, change->value);
    }
    topology.set_runtime_properties(instance, std::move(*properties));
  }
}

void save_stage(Transaction& db, const Cipher& cipher, Key execution, const StageRecord& stage) {
  db.execute(
      "INSERT INTO stages (execution, number, name, handles_failure, memo, graph) "
      "VALUES (?, ?, ?, ?, ?, ?)",
      {execution, stage.number, stage.name, stage.handles_failure,
       Blob{cipher.seal_value(stage.memo)}, Blob{cipher.seal_value(stage.graph)}});
}

/// Adds a stage with no graph and the first memo, from which the workflow starts afresh.
void restart_workflow(Transaction& db, Key execution) {
  db.execute(
      "INSERT INTO stages (execution, number, name, handles_failure, memo) SELECT execution, "
      "(SELECT max(number) + 1 FROM stages WHERE execution = earliest.execution), '', 0, memo "
      "FROM stages AS earliest WHERE execution = ? AND number = 0",
      {execution});
}

void save_task(Transaction& db, const Cipher& cipher, Key execution, const TaskRecord& task) {
  const Subject& subject = task.subject;
  const TaskProgress& progress = task.progress;
  const std::string sealed = task.result.is_null() ? "" : cipher.seal_value(task.result);
  db.execute(
      "INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (execution, stage, task) DO UPDATE SET state = excluded.state, "
      "retry_number = excluded.retry_number, max_retries = excluded.max_retries, "
      "started_at = excluded.started_at, ended_at = excluded.ended_at, due_at = excluded.due_at, "
      "pending_since = excluded.pending_since, message = excluded.message, result = "
      "excluded.result",
      {execution, task.stage, task.task, subject.node, subject.instance, subject.operation,
       subject.source, subject.target, to_string(progress.state), progress.retry_number,
       progress.max_retries, progress.started_at, progress.ended_at, progress.due_at,
       progress.pending_since, progress.message,
       sealed.empty() ? std::nullopt : std::optional{Blob{sealed}}});
}

void load_stage(Transaction& db, const Cipher& cipher, Claim& claim) {
  const auto unseal = [&](Row& row) {
    return row.skip_null() ? Value{} : cipher.open_value(row.bytes());
  };
  db.for_each(
      "SELECT number, name, graph, memo, handles_failure FROM stages WHERE execution = ? "
      "ORDER BY number DESC LIMIT 1",
      {claim.lease.execution}, [&](Row& row) {
        claim.stage = {row.small_integer(), row.text(), unseal(row), unseal(row), row.boolean()};
      });
  db.for_each(
      "SELECT task, state, retry_number, max_retries, started_at, ended_at, due_at, pending_since, "
      "message, result FROM tasks WHERE execution = ? AND stage = ?",
      {claim.lease.execution, claim.stage.number}, [&](Row& row) {
        claim.tasks.push_back({.stage = claim.stage.number,
                               .task = static_cast<std::uint32_t>(row.integer()),
                               .progress = read_progress(row),
                               .result = unseal(row)});
      });
}

/// A resume gives what failed, or was waiting, a full set of retries.
void reset_unfinished_tasks(Transaction& db, Key execution) {
  db.execute(
      "UPDATE tasks SET state = 'pending', retry_number = 0, ended_at = NULL, due_at = NULL, "
      "pending_since = NULL, message = '' WHERE execution = ? "
      "AND state IN ('failed', 'rescheduled', 'pending') "
      "AND stage = (SELECT max(number) FROM stages WHERE execution = ?)",
      {execution, execution});
}

void release(Transaction& db, Key execution) {
  // A kill of what a cancel left running has nothing more to wait for.
  db.execute(
      "UPDATE executions SET owner = NULL, manager = NULL, status = CASE WHEN status = "
      "'kill_cancelling' "
      "AND ended_at IS NOT NULL THEN 'cancelled' ELSE status END WHERE key = ?",
      {execution});
  db.execute("UPDATE tasks SET state = 'pending' WHERE execution = ? AND state = 'started'",
             {execution});
}

Claim claim_one(Transaction& db, const Cipher& cipher, ExecutionRecord execution,
                const std::string& owner, Time now) {
  const Key key = execution.key;
  const ExecutionStatus status = execution.status;
  Claim claim{.lease = {key}, .execution = std::move(execution)};
  std::optional<std::string> earlier_owner;
  bool adopted = false;
  db.for_each(
      "SELECT owner, epoch, resume_forced, manager IS NOT NULL FROM executions WHERE key = ?",
      {key}, [&](Row& row) {
        earlier_owner = row.optional_text();
        claim.lease.epoch = row.integer();
        claim.forced = row.boolean();
        adopted = row.boolean();
      });
  const bool ours = earlier_owner == owner;
  if (status == ExecutionStatus::queued || has_ended(status)) {
    // Its owner died with operations that a cancel left, or it ended before anyone took it up.
    if (!ours && (earlier_owner || adopted)) release(db, key);
    return claim;
  }
  if (ours && status != ExecutionStatus::pending) return claim;

  claim.fresh = true;
  if (!ours) {
    db.execute("UPDATE executions SET owner = ?, epoch = ? WHERE key = ?",
               {owner, ++claim.lease.epoch, key});
  }
  if (status == ExecutionStatus::pending) reset_unfinished_tasks(db, key);
  if (status <= ExecutionStatus::started) {
    start_execution(db, key, now);
    claim.execution.status = ExecutionStatus::started;
  }
  if (claim.execution.dry_run && claim.execution.started_at) restart_workflow(db, key);
  load_stage(db, cipher, claim);
  return claim;
}

void save_end(Transaction& db, Key execution, const JournalEntry::End& end, bool nothing_runs) {
  // A kill that has come in since the scheduler looked must still reach what is running.
  const bool kill_is_owed =
      !nothing_runs && !end.interrupted &&
      db.text("SELECT status FROM executions WHERE key = ?", {execution}) == "kill_cancelling";
  if (kill_is_owed) return;
  end_execution(db, execution, end.status, end.error, end.at);
  if (end.restart_on_resume) restart_workflow(db, execution);
}

void write_entry(Transaction& db, const Cipher& cipher, Plans& plans, Key deployment,
                 const JournalEntry& entry) {
  const Key execution = entry.lease.execution;
  TopologyRows topology{db, cipher, deployment};
  if (entry.change) topology.apply(*entry.change, plans);
  if (entry.stage) save_stage(db, cipher, execution, *entry.stage);
  for (const TaskRecord& task : entry.tasks) save_task(db, cipher, execution, task);
  for (const auto& [instance, state] : entry.states) topology.set_state(instance, state);
  save_changes(topology, entry.properties);
  append_events(db, execution, entry.events);
  db.execute("UPDATE executions SET total_operations = ?, finished_operations = ? WHERE key = ?",
             {entry.total_operations, entry.finished_operations, execution});
  if (entry.end) {
    save_end(db, execution, *entry.end, entry.release);
    topology.refresh_installation_status();
  }
  if (entry.release) release(db, execution);
}

}  // namespace

std::vector<Key> Journal::unfinished() const {
  return database_.read([](Transaction& db) {
    return db.integers(
        "SELECT key FROM executions WHERE ended_at IS NULL OR owner IS NOT NULL ORDER BY key");
  });
}

std::vector<Key> Journal::cancelling() const {
  return database_.read([](Transaction& db) {
    return db.integers(
        "SELECT key FROM executions WHERE (ended_at IS NULL OR owner IS NOT NULL) "
        "AND status LIKE '%cancel%' ORDER BY key");
  });
}

std::vector<Claim> Journal::claim(const std::vector<Key>& executions, const std::string& owner,
                                  Time now, Claiming claiming) {
  return database_.write([&](Transaction& db) {
    std::vector<Claim> claims;
    for (const Key key : executions) {
      if (claiming == Claiming::adopted &&
          db.text("SELECT manager FROM executions WHERE key = ? FOR UPDATE", {key}) != owner) {
        continue;
      }
      if (std::optional<ExecutionRecord> execution = find_execution(db, cipher_, key)) {
        claims.push_back(claim_one(db, cipher_, std::move(*execution), owner, now));
      }
    }
    return claims;
  });
}

CommitResult Journal::commit(const std::vector<const JournalEntry*>& entries) {
  return database_.write([&](Transaction& db) {
    CommitResult result;
    for (const JournalEntry* entry : entries) {
      const std::optional<Key> deployment = deployment_under(db, entry->lease);
      if (!deployment) {
        result.lost.push_back(entry->lease.execution);
        continue;
      }
      write_entry(db, cipher_, plans_, *deployment, *entry);
      if (entry->change && entry->change->adopts_update) {
        result.added_schedules |= adopt_update(db, cipher_, entry->lease.execution, *deployment);
      }
      if (!entry->end && !entry->release) continue;
      for (const Key next : dequeue_after(db, entry->lease.execution)) {
        result.dequeued.push_back(next);
      }
    }
    return result;
  });
}

void Journal::save_properties(const Lease& lease, const std::vector<PropertyChange>& changes) {
  database_.write([&](Transaction& db) {
    const std::optional<Key> deployment = deployment_under(db, lease);
    if (!deployment) throw conflict("this operation's execution was deleted, or taken over");
    TopologyRows topology{db, cipher_, *deployment};
    save_changes(topology, changes);
  });
}

}  // namespace tutti
