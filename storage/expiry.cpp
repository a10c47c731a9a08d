#include "storage/expiry.hpp"

#include <fmt/format.h>

#include "storage/sql/database.hpp"

namespace tutti {
namespace {

/// A condition on the execution `e`. A blueprint's upload has no deployment.
constexpr const char* is_deletable =
    "EXISTS (SELECT 1 FROM deployments d WHERE d.key = e.deployment "
    "AND d.latest_execution <> e.key AND d.create_execution <> e.id)";

}  // namespace

using sql::Transaction;

std::optional<Key> Expiry::trim_events(Time cutoff, Scope scope, Key from) {
  return database_.write([&](Transaction& db) -> std::optional<Key> {
    const std::vector<Key> executions = db.integers(
        fmt::format("SELECT e.key FROM executions e WHERE e.key >= ? AND e.ended_at < ? "
                    "AND e.owner IS NULL AND {} ORDER BY e.key LIMIT 200",
                    scope == Scope::all ? "TRUE" : is_deletable),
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
        fmt::format("SELECT e.id FROM executions e WHERE e.ended_at < ? AND e.owner IS NULL "
                    "AND {} ORDER BY e.ended_at LIMIT 100",
                    is_deletable),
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
