#include "storage/history.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using Type = sql::Field::Type;

/// Where the rows of a list of events are looked for.
constexpr std::string_view by_execution = "executions e CROSS JOIN events v";
constexpr std::string_view by_age = "events v CROSS JOIN executions e";

/// As the index events_amiss has it.
const std::string is_amiss =
    "v.execution = e.key AND "
    "(v.level IN ('warning', 'error') OR v.type IN ('task_failed', 'workflow_failed'))";

const sql::Listing execution_fields{
    .from = "executions e",
    .owned = "e",
    .owner = execution_owner,
    .fields = {{"execution_id", "e.id"},
               {"execution_group_id", "g.id", Type::text, "", in_execution_group},
               {"workflow_id", "e.workflow"},
               {"deployment_id", "d.id", Type::text,
                "(SELECT id FROM deployments WHERE key = e.deployment)", of_deployment},
               {"blueprint_id", "e.blueprint_id"}}};

/// `order` is the order of storing: the key, or within one execution the sequence.
sql::Listing event_listing(std::string_view searched, std::string_view order) {
  sql::Listing listing{
      .columns = event_columns,
      .from =
          "events v LEFT JOIN executions e ON e.key = v.execution "
          "LEFT JOIN deployments d ON d.key = e.deployment",
      .searched = searched,
      .key = "v.key",
      .owned = "e",
      .owner = execution_owner,
      .condition = "v.execution = e.key",
      .fields = {{"message", "v.message", Type::pattern},
                 {"message.text", "v.message", Type::pattern},
                 {"operation", "v.operation", Type::pattern},
                 {"type", "CASE WHEN v.type IS NULL THEN 'cloudify_log' ELSE 'cloudify_event' END"},
                 {"event_type", "v.type"},
                 {"level", "v.level"},
                 {"is_verbose", "(coalesce(v.type, v.level) IN ('workflow_node_event', 'debug'))",
                  Type::boolean},
                 {"node_id", "v.node"},
                 {"node_name", "v.node"},
                 {"node_instance_id", "v.instance"},
                 {"source_id", "v.source"},
                 {"target_id", "v.target"},
                 {"sequence", "v.sequence", Type::integer},
                 {"_storage_id", "v.key", Type::integer},
                 {"timestamp", "v.at", Type::time, order},
                 {"@timestamp", "v.at", Type::time, order},
                 {"reported_timestamp", "v.at", Type::time, order}},
      .order = order};
  listing.fields.insert(listing.fields.end(), execution_fields.fields.begin(),
                        execution_fields.fields.end());
  return listing;
}

bool asks_only_for(const ListQuery& query, const char* field, const Strings& values) {
  const Strings& asked = query.filters.get(field);
  return !asked.empty() &&
         std::ranges::all_of(asked, [&](const std::string& one) { return contains(values, one); });
}

/// How a query about events is best answered. Executions count their own events, which says how
/// many there are to look at and, unless the query says more of them, is the total.
struct EventSearch {
  EventSearch(sql::Transaction& db, const Reach& reach, ListQuery asked) : query{std::move(asked)} {
    ListQuery of_executions;
    for (const sql::Field& field : execution_fields.fields) {
      const Strings& values = query.filters.get(field.name);
      if (!values.empty()) of_executions.filters.set(std::string{field.name}, values);
    }
    const Strings& types = query.filters.get("type");
    const bool events = types.empty() || contains(types, "cloudify_event");
    const bool logs = types.empty() || contains(types, "cloudify_log");
    if (events && logs) query.filters.erase("type");
    const bool only_info = asks_only_for(query, "level", {"info"});
    const std::size_t counted =
        of_executions.filters.size() + (events && logs ? 0 : 1) + (only_info ? 1 : 0);
    const bool is_total =
        query.filters.size() == counted && query.ranges.empty() && query.search.empty();
    const bool is_narrowed = !of_executions.filters.empty();
    const std::string sum =
        only_info && is_total
            ? fmt::format("sum({:d} * e.info_count)", logs)
            : fmt::format("sum({:d} * e.event_count + {:d} * e.log_count)", events, logs);
    const std::int64_t candidates =
        is_total || is_narrowed ? execution_fields.count(db, reach, of_executions, sum) : 0;
    if (is_total) total = candidates;

    // A few are quicker sorted than found among all the others.
    constexpr std::int64_t few = 50'000;
    const bool of_one = query.filters.get("execution_id").size() == 1;
    const bool sorts = of_one || (is_narrowed && candidates <= few);
    listing = event_listing(sorts ? by_execution : by_age, of_one ? "v.sequence" : "v.key");
    if (!sorts && (asks_only_for(query, "level", {"warning", "error"}) ||
                   asks_only_for(query, "event_type", {"task_failed", "workflow_failed"}))) {
      listing.condition = is_amiss;
    }
  }

  ListQuery query;
  sql::Listing listing;
  std::optional<std::int64_t> total;
};

const sql::Listing operation_listing{
    .columns =
        "e.id, t.stage, t.task, t.node, t.instance, t.operation, t.source, t.target, "
        "t.state, t.retry_number, t.max_retries, t.started_at, t.ended_at, t.due_at, "
        "t.pending_since, t.message",
    .from =
        "tasks t JOIN executions e ON e.key = t.execution "
        "JOIN deployments d ON d.key = e.deployment",
    .owned = "e",
    .owner = execution_owner,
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
  Page<EventRecord> page;
  const auto add = [&](Row& row) { page.items.push_back(read_event(row)); };
  database_.read([&](sql::Transaction& db) {
    const EventSearch search{db, reach, query};
    if (search.total) search.listing.read_page(db, reach, search.query, add);
    page.total = search.total ? *search.total : search.listing.run(db, reach, search.query, add);
  });
  return page;
}

std::int64_t History::remove_events(const Reach& reach, const ListQuery& query) {
  return database_.write([&](sql::Transaction& db) {
    std::int64_t removed = 0;
    for (const Key key : event_listing(by_execution, "v.key").keys(db, reach, query)) {
      removed += db.execute(
          "DELETE FROM events WHERE key = ? AND EXISTS (SELECT 1 FROM executions e "
          "WHERE e.key = events.execution AND e.ended_at IS NOT NULL)",
          {key});
    }
    return removed;
  });
}

std::vector<GraphRecord> History::graphs(Key execution, bool with_contents) const {
  std::vector<GraphRecord> graphs;
  database_.read([&](sql::Transaction& db) {
    db.for_each(
        "SELECT number, name, (SELECT min(started_at) FROM tasks WHERE execution = s.execution "
        "AND stage = s.number), CASE WHEN ? = 1 THEN graph END FROM stages s "
        "WHERE execution = ? AND graph IS NOT NULL ORDER BY number",
        {with_contents, execution}, [&](Row& row) {
          graphs.push_back({row.small_integer(), row.text(), row.optional_time()});
          if (with_contents) graphs.back().graph = cipher_.open_value(row.bytes());
        });
    if (!with_contents) return;

    OrderedMap<std::string> nodes;
    db.for_each(
        "SELECT i.id, i.node FROM executions e JOIN instances i ON i.deployment = e.deployment "
        "WHERE e.key = ?",
        {execution}, [&](Row& row) {
          std::string id = row.text();
          nodes.set(std::move(id), row.text());
        });
    for (GraphRecord& graph : graphs) {
      graph.nodes = nodes;
      db.for_each(fmt::format("SELECT t.task, {} FROM {} WHERE e.key = ? AND t.stage = ?",
                              operation_listing.columns, operation_listing.from),
                  {execution, graph.stage}, [&](Row& row) {
                    const std::int64_t task = row.integer();
                    graph.tasks.emplace(task, read_operation(row));
                  });
    }
  });
  return graphs;
}

Page<OperationRecord> History::operations(const Reach& reach, const ListQuery& query) const {
  return operation_listing.page(database_, reach, query, read_operation);
}

}  // namespace tutti
