// An execution's task graphs, one for each of its stages, and the tasks in them.

#include <algorithm>

#include <re2/re2.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/task_list.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Selection;

/// A long execution is followed by asking what runs and what waits, which needs no graph.
bool needs_graph(const Call& call, const ListQuery& query) {
  if (query.filters.contains("graph_id")) return true;
  if (query.filters.get("execution_id").size() != 1) return false;
  const Strings& states = query.filters.get("state");
  const bool only_active = !states.empty() && std::ranges::all_of(states, [](const auto& state) {
    return state == "started" || state == "rescheduled";
  });
  return !only_active || Selection{call}.wants({"dependencies", "parameters"});
}

http::Response list(const Store& store, const Call& call) {
  const http::Fields options = call.options();
  ListQuery query = http::list_query(call);
  query.filters.erase("skip_internal");
  if (!needs_graph(call, query)) {
    return http::list_response(call, query, store.history.operations(call.caller.reach(), query),
                               show_operation);
  }

  std::string execution_id = options.text("execution_id").value_or("");
  std::optional<int> stage;
  if (const auto graph = options.text("graph_id")) {
    if (!execution_id.empty()) throw invalid("give 'graph_id' or 'execution_id', not both");
    if (!RE2::FullMatch(*graph, R"((.+)-(\d+))", &execution_id, &stage.emplace())) {
      throw not_found("tasks graph", *graph);
    }
  }
  query.filters.erase("graph_id");
  query.filters.erase("execution_id");
  const TaskList tasks{store.history, store.executions.get(call.caller.reach(), execution_id),
                       stage, options.flag("skip_internal")};
  static const Strings fields{"name",    "id",        "type",       "state",
                              "node_id", "source_id", "target_id",  "node_instance_id",
                              "attempt", "ended_at",  "started_at", "tasks_graph_id"};
  return http::list_response(
      call, query,
      http::page_of(query, tasks.size(), fields, std::bind_front(&TaskList::field, &tasks)), tasks);
}

http::Response get(const Store& store, const Call& call) {
  std::string execution_id;
  int stage = 0;
  std::size_t task = 0;
  if (RE2::FullMatch(call.id, R"((.+)-(\d+)-(\d+))", &execution_id, &stage, &task)) {
    if (const auto execution = store.executions.find(call.caller.reach(), execution_id)) {
      const TaskList tasks{store.history, *execution, stage, false};
      if (task < tasks.size()) return http::item_response(call, task, tasks);
    }
  }
  throw not_found("operation", call.id);
}

http::Response list_graphs(const Store& store, const Call& call) {
  const ExecutionRecord execution =
      store.executions.get(call.caller.reach(), call.options().required_text("execution_id"));
  std::vector<Map> items;
  for (const GraphRecord& graph : store.history.graphs(execution.key, false)) {
    Map fields = with_ownership({{"id", graph_id(execution.id, graph.stage)},
                                 {"name", graph.name},
                                 {"execution_id", execution.id}},
                                execution.ownership);
    if (graph.started_at) fields.set("created_at", show_time(graph.started_at));
    items.push_back(std::move(fields));
  }
  return http::list_response(call, items);
}

}  // namespace

void add_operation_routes(http::Router& router, Manager& manager) {
  const Store& store = manager.store;
  router.add("GET", "/operations", [&](const Call& call) { return list(store, call); });
  router.add("GET", "/operations/{id}", [&](const Call& call) { return get(store, call); });
  router.add("GET", "/tasks_graphs", [&](const Call& call) { return list_graphs(store, call); });
}

}  // namespace tutti::api
