#include "storage/maintenance.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "storage/execution_queue.hpp"

namespace tutti {

using sql::Row;
using sql::Transaction;

Error MaintenanceState::refusal() const {
  return {Error::Kind::unavailable,
          fmt::format("the manager is {} maintenance mode, at the request of '{}'",
                      activated_at ? "in" : "entering", requested_by),
          activated_at ? "maintenance_mode_active" : "entering_maintenance_mode"};
}

std::optional<MaintenanceState> maintenance_state(Transaction& db) {
  std::optional<MaintenanceState> state;
  db.for_each("SELECT requested_by, requested_at FROM maintenance", {}, [&](Row& row) {
    state = MaintenanceState{row.text(), row.time()};
  });
  if (!state) return state;
  state->running = db.integer(
                         "SELECT count(*) FROM executions "
                         "WHERE (ended_at IS NULL OR owner IS NOT NULL) AND status <> 'queued'")
                       .value_or(0);
  if (state->running > 0) return state;
  const Time last_end{Duration{db.integer("SELECT max(ended_at) FROM executions").value_or(0)}};
  state->activated_at = std::max(state->requested_at, last_end);
  return state;
}

std::optional<MaintenanceState> Maintenance::state() const {
  return database_.read([](Transaction& db) { return maintenance_state(db); });
}

void Maintenance::activate(const std::string& user) {
  database_.write([&](Transaction& db) {
    db.execute("INSERT INTO maintenance VALUES (1, ?, ?) ON CONFLICT DO NOTHING",
               {user, current_time()});
  });
}

std::vector<Key> Maintenance::deactivate() {
  return database_.write([](Transaction& db) {
    db.execute("DELETE FROM maintenance");
    std::vector<Key> released;
    for (const Key deployment : db.integers("SELECT DISTINCT deployment FROM executions "
                                            "WHERE ended_at IS NULL AND status = 'queued'")) {
      if (const std::optional<Key> next = dequeue(db, deployment)) released.push_back(*next);
    }
    for (const Key group : db.integers("SELECT key FROM execution_groups WHERE alongside = 1")) {
      for (const Key next : fill_group(db, group)) released.push_back(next);
    }
    return released;
  });
}

}  // namespace tutti
