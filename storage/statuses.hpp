#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "storage/common.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

namespace sql {
class Row;
class Transaction;
}  // namespace sql

/// How many there are of each state or status.
using CountsByName = OrderedMap<std::int64_t>;

struct ExecutionProgress {
  std::string id;
  std::string workflow;
  std::string status;
  std::string error;
  std::optional<Time> started_at;
  std::optional<Time> ended_at;
  std::int64_t total_operations = 0;
  std::int64_t finished_operations = 0;
};

struct DeploymentStatus {
  Key key = 0;
  std::string id;
  std::string tenant;
  std::string display_name;
  std::string blueprint_id;
  std::string status;
  std::string installation_status;
  ExecutionProgress latest;
  CountsByName instances;
};

/// Over all tenants.
struct Census {
  CountsByName deployments;
  CountsByName instances;
  CountsByName executions;
  CountsByName deliveries;
};

/// Answers that are cheap to give, with nothing to decrypt or parse.
class Statuses : public Table {
 public:
  using Table::Table;

  [[nodiscard]] DeploymentStatus get(const Reach& reach, const std::string& deployment) const;
  [[nodiscard]] Census census() const;
};

// For the Feed, within its transaction.
[[nodiscard]] std::optional<DeploymentStatus> find_status(sql::Transaction& db, Key deployment);
[[nodiscard]] std::optional<ExecutionProgress> find_progress(sql::Transaction& db,
                                                             const Reach& reach,
                                                             const std::string& execution);

}  // namespace tutti
