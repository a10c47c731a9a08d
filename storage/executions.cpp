#include "storage/executions.hpp"

#include <fmt/format.h>

#include "storage/execution_queue.hpp"
#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {

using sql::Row;
using sql::Transaction;
using enum ExecutionStatus;

ExecutionRecord Executions::submit(const ExecutionRecord& execution, WhenBusy when_busy,
                                   const Value& memo) {
  return submit({execution, when_busy, memo});
}

ExecutionRecord Executions::submit(const Submission& submission) {
  return database_.write([&](Transaction& db) {
    return find_execution(db, cipher_, submit_execution(db, cipher_, submission)).value();
  });
}

std::vector<Key> Executions::cancel(Key execution, CancelMode mode, Time now) {
  return database_.write([&](Transaction& db) {
    const ExecutionRecord record = found(find_execution(db, cipher_, execution), "execution");
    if (mode != CancelMode::kill && !is_cancellable(db, record, mode)) {
      throw invalid(fmt::format("cannot cancel execution {}: its status is '{}'", record.id,
                                to_string(record.status)),
                    "illegal_action_error");
    }
    return cancel_executions(db, cipher_, {execution}, mode, now);
  });
}

void Executions::resume(Key execution, bool force,
                        const std::optional<ExecutionSettings>& settings) {
  database_.write([&](Transaction& db) {
    ExecutionRecord record = found(find_execution(db, cipher_, execution), "execution");
    if (!force && (record.status == started || record.status == pending)) return;
    record.settings = settings.value_or(record.settings);
    reopen_execution(db, record, pending, force);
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

Tallies Executions::summary(const Reach& reach, const ListQuery& query,
                            const Strings& fields) const {
  return execution_listing().tally(database_, reach, query, fields);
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
