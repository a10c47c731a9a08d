#include "storage/history.hpp"

#include <fmt/format.h>

#include "storage/event_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using Type = sql::Field::Type;

const sql::Listing event_listing{
    .columns = event_columns,
    .from =
        "events v JOIN executions e ON e.key = v.execution "
        "LEFT JOIN deployments d ON d.key = e.deployment",
    .owned = "e",
    .fields = {{"message", "v.message", Type::pattern},
               {"message.text", "v.message", Type::pattern},
               {"operation", "v.operation", Type::pattern},
               {"type", "CASE WHEN v.type IS NULL THEN 'cloudify_log' ELSE 'cloudify_event' END"},
               {"event_type", "v.type"},
               {"level", "v.level"},
               {"execution_id", "e.id"},
               {"workflow_id", "e.workflow"},
               {"deployment_id", "d.id"},
               {"blueprint_id", "e.blueprint_id"},
               {"node_id", "v.node"},
               {"node_name", "v.node"},
               {"node_instance_id", "v.instance"},
               {"sequence", "v.sequence", Type::integer},
               {"_storage_id", "v.key", Type::integer},
               {"timestamp", "v.at", Type::time, "v.key"},
               {"@timestamp", "v.at", Type::time, "v.key"},
               {"reported_timestamp", "v.at", Type::time, "v.key"}},
    .order = "v.key"};

const sql::Listing operation_listing{
    .columns =
        "e.id, t.stage, t.task, t.node, t.instance, t.operation, t.source, t.target, "
        "t.state, t.retry_number, t.max_retries, t.started_at, t.ended_at, t.due_at, "
        "t.pending_since, t.message",
    .from =
        "tasks t JOIN executions e ON e.key = t.execution "
        "JOIN deployments d ON d.key = e.deployment",
    .owned = "e",
    .condition = "t.operation <> '' AND t.started_at IS NOT NULL",
    .fields = {{"name", "t.operation"},
               {"execution_id", "e.id"},
               {"deployment_id", "d.id"},
               {"state", "t.state"},
               {"node_id", "t.node"},
               {"node_instance_id", "t.instance"},
               {"started_at", "t.started_at", Type::time},
               {"ended_at", "t.ended_at", Type::time}},
    .order = "t.execution, t.stage, t.task"};

OperationRecord read_operation(Row& row) {
  OperationRecord operation{.execution_id = row.text(), .stage = row.small_integer()};
  operation.id = operation_id(operation.execution_id, operation.stage, row.integer());
  operation.subject = read_subject(row);
  operation.progress = read_progress(row);
  return operation;
}

}  // namespace

std::string operation_id(std::string_view execution_id, int stage, std::int64_t task) {
  return fmt::format("{}-{}-{}", execution_id, stage, task);
}

Page<EventRecord> History::events(const Reach& reach, const ListQuery& query) const {
  return event_listing.page(database_, reach, query, read_event);
}

std::int64_t History::remove_events(const Reach& reach, const ListQuery& query) {
  return database_.write([&](sql::Transaction& db) {
    std::int64_t removed = 0;
    for (const Key key : event_listing.keys(db, reach, query)) {
      removed += db.execute(
          "DELETE FROM events WHERE key = ? AND EXISTS (SELECT 1 FROM executions e "
          "WHERE e.key = events.execution AND e.ended_at IS NOT NULL)",
          {key});
    }
    return removed;
  });
}

Page<OperationRecord> History::operations(const Reach& reach, const ListQuery& query) const {
  return operation_listing.page(database_, reach, query, read_operation);
}

}  // namespace tutti
