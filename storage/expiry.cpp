#include "storage/expiry.hpp"

#include "storage/sql/database.hpp"

namespace tutti {

using sql::Transaction;

std::optional<Key> Expiry::trim_events(Time cutoff, Key from) {
  return database_.write([&](Transaction& db) -> std::optional<Key> {
    const std::vector<Key> executions = db.integers(
        "SELECT key FROM executions WHERE key >= ? AND ended_at < ? AND owner IS NULL "
        "ORDER BY key LIMIT 200",
        {from, cutoff});
    std::int64_t allowance = 2000;
    for (const Key execution : executions) {
      allowance -= db.execute(
          "DELETE FROM events WHERE key IN (SELECT key FROM events WHERE execution = ? AND "
          "sequence < (SELECT max(sequence) FROM events WHERE execution = ?) "
          "ORDER BY sequence LIMIT ?)",
          {execution, execution, allowance});
      if (allowance == 0) return execution;
    }
    if (executions.empty()) return std::nullopt;
    return executions.back() + 1;
  });
}

Strings Expiry::executions(Time cutoff) const {
  return database_.read([&](Transaction& db) {
    return db.texts(
        "SELECT e.id FROM executions e JOIN deployments d ON d.key = e.deployment "
        "WHERE e.ended_at < ? AND e.owner IS NULL AND d.latest_execution <> e.key "
        "AND d.create_execution <> e.id ORDER BY e.ended_at LIMIT 100",
        {cutoff});
  });
}

bool Expiry::trim_audit(Time cutoff) {
  constexpr std::int64_t most = 2000;
  return database_.write([&](Transaction& db) {
    return db.execute("DELETE FROM audit WHERE key IN (SELECT key FROM audit WHERE at < ? LIMIT ?)",
                      {cutoff, most}) == most;
  });
}

}  // namespace tutti
