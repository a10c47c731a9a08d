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
      const auto last = [&](const char* type) {
        return db
            .integer(
                "SELECT key FROM events WHERE execution = ? AND ? IN ('', type) "
                "ORDER BY sequence DESC LIMIT 1",
                {execution, type})
            .value_or(0);
      };
      allowance -= db.execute(
          "DELETE FROM events WHERE key IN (SELECT key FROM events WHERE execution = ? "
          "AND key NOT IN (?, ?) ORDER BY sequence LIMIT ?)",
          {execution, last(""), last("workflow_node_event"), allowance});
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

}  // namespace tutti
