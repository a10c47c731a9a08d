#include "storage/statuses.hpp"

#include <utility>

#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

const std::string progress_columns =
    "e.id, e.workflow, e.status, e.error, e.started_at, e.ended_at, e.total_operations, "
    "e.finished_operations";

const std::string status_columns =
    "d.key, d.id, d.tenant, d.display_name, b.id, d.status, d.installation_status, " +
    progress_columns;

const sql::Listing progresses{
    .columns = progress_columns, .from = "executions e", .owned = "e", .owner = execution_owner};

const sql::Listing statuses{.columns = status_columns,
                            .from =
                                "deployments d JOIN blueprints b ON b.key = d.blueprint "
                                "JOIN executions e ON e.key = d.latest_execution",
                            .owned = "d"};

ExecutionProgress read_execution_progress(Row& row) {
  return {row.text(),          row.text(),          row.text(),    row.text(),
          row.optional_time(), row.optional_time(), row.integer(), row.integer()};
}

DeploymentStatus read_status(Row& row) {
  return {row.integer(), row.text(), row.text(), row.text(),
          row.text(),    row.text(), row.text(), read_execution_progress(row)};
}

/// Of a query that gives a name and a number in each row.
CountsByName tally(Transaction& db, std::string_view query, sql::Arguments arguments = {}) {
  CountsByName counts;
  db.for_each(query, arguments, [&](Row& row) {
    const std::string name = row.text();
    counts[name] += row.integer();
  });
  return counts;
}

std::optional<DeploymentStatus> with_instances(Transaction& db,
                                               std::optional<DeploymentStatus> status) {
  // GROUP BY would set up a sorter, which costs more than all the rest of a poll.
  if (status) {
    status->instances =
        tally(db, "SELECT state, 1 FROM instances WHERE deployment = ?", {status->key});
  }
  return status;
}

}  // namespace

DeploymentStatus Statuses::get(const Reach& reach, const std::string& deployment) const {
  return found(database_.read([&](Transaction& db) {
    return with_instances(db, statuses.find(db, reach, "d.id = ?", {deployment}, read_status));
  }),
               "deployment", deployment);
}

Census Statuses::census() const {
  return database_.read([](Transaction& db) {
    return Census{tally(db, "SELECT status, count(*) FROM deployments GROUP BY 1"),
                  tally(db, "SELECT state, count(*) FROM instances GROUP BY 1"),
                  tally(db, "SELECT status, count(*) FROM executions GROUP BY 1"),
                  tally(db, "SELECT state, count(*) FROM deliveries GROUP BY 1")};
  });
}

std::optional<DeploymentStatus> find_status(Transaction& db, Key deployment) {
  return with_instances(db, statuses.find(db, "d.key = ?", {deployment}, read_status));
}

std::optional<ExecutionProgress> find_progress(Transaction& db, const Reach& reach,
                                               const std::string& execution) {
  return progresses.find(db, reach, "e.id = ?", {execution}, read_execution_progress);
}

}  // namespace tutti
