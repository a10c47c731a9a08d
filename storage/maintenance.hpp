#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "storage/common.hpp"
#include "storage/table.hpp"

namespace tutti {

namespace sql {
class Transaction;
}

struct MaintenanceState {
  std::string requested_by;
  Time requested_at;
  std::int64_t running = 0;          ///< Executions that have yet to finish.
  std::optional<Time> activated_at;  ///< When the last of them did.

  /// What a request is answered with.
  [[nodiscard]] Error refusal() const;
};

/// In maintenance mode what runs may finish, with the child executions that it needs. Nothing else
/// starts, and queues stand still.
class Maintenance : public Table {
 public:
  using Table::Table;

  /// Nothing while it is off.
  [[nodiscard]] std::optional<MaintenanceState> state() const;

  void activate(const std::string& user);

  /// Returns the queued executions whose turn has come. Tell the scheduler to attend to them.
  std::vector<Key> deactivate();
};

/// For a transaction that would start something.
[[nodiscard]] std::optional<MaintenanceState> maintenance_state(sql::Transaction& db);

}  // namespace tutti
