// An execution's task graphs, one for each of its stages, and the tasks in them.

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Selection;

constexpr const char* remote_task = "RemoteWorkflowTask";

std::string graph_id(const std::string& execution_id, int stage) {
  return fmt::format("{}-{}", execution_id, stage);
}

/// What is known without the graph.
Map show(const OperationRecord& operation, const Selection& /*selection*/) {
  const TaskProgress& progress = operation.progress;
  return {{"id", operation.id},
          {"name", operation.subject.operation},
          {"type", remote_task},
          {"state", to_string(progress.state)},
          {"execution_id", operation.execution_id},
          {"tasks_graph_id", graph_id(operation.execution_id, operation.stage)},
          {"node_id", or_null(operation.subject.node)},
          {"node_instance_id", or_null(operation.subject.instance)},
          {"source_id", or_null(operation.subject.source)},
          {"target_id", or_null(operation.subject.target)},
          {"attempt", progress.retry_number + 1},
          {"max_retries", progress.max_retries},
          {"started_at", show_time(progress.started_at)},
          {"ended_at", show_time(progress.ended_at)},
          {"retry_at", show_time(progress.due_at)},
          {"pending_since", show_time(progress.pending_since)},
          {"message", progress.message},
          {"manager_name", nullptr},
          {"agent_name", nullptr},
          {"dependencies", nullptr},
          {"parameters", nullptr}};
}

const char* type_of(const Task& task) {
  switch (task.kind) {
    case Task::Kind::operation:
      return remote_task;
    case Task::Kind::set_state:
      return "SetNodeInstanceStateTask";
    case Task::Kind::warning:
      return "SendNodeEventTask";
    default:
      return "NOPLocalWorkflowTask";
  }
}

/// The tasks of some of an execution's graphs, as one list.
class Tasks {
 public:
  Tasks(const Store& store, const ExecutionRecord& execution, std::optional<int> stage,
        bool only_operations)
      : execution_id_{execution.id}, only_operations_{only_operations} {
    for (GraphRecord& record : store.history.graphs(execution.key, true)) {
      if (stage && record.stage != *stage) continue;
      TaskGraph graph = decode_task_graph(std::exchange(record.graph, {}));
      for (TaskId task = 0; task < graph.size(); ++task) {
        if (is_listed(graph[task])) places_.push_back({graphs_.size(), task});
      }
      graphs_.push_back({std::move(record), std::move(graph)});
    }
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  [[nodiscard]] Value field(std::size_t position, const std::string& name) const {
    const auto [graph, id] = places_[position];
    if (name == "type") return type_of(graphs_[graph].tasks[id]);
    const OperationRecord operation = record_of(graphs_[graph], id);
    if (name == "state") return to_string(operation.progress.state);
    return show(operation, Selection::nothing()).get(name);
  }

  Map operator()(std::size_t position, const Selection& selection) const {
    if (places_.empty()) return show({}, selection);
    const Graph& graph = graphs_[places_[position].graph];
    const TaskId id = places_[position].task;
    const OperationRecord operation = record_of(graph, id);
    Map fields = show(operation, selection);
    fields.set("type", type_of(graph.tasks[id]));
    if (selection.wants({"dependencies"})) fields.set("dependencies", dependencies(graph, id));
    fields.set("parameters", Map{{"current_retries", operation.progress.retry_number},
                                 {"total_retries", operation.progress.max_retries},
                                 {"containing_subgraph", nullptr},
                                 {"retried_task", nullptr},
                                 {"task_kwargs", Map{}}});
    return fields;
  }

 private:
  struct Graph {
    GraphRecord record;
    TaskGraph tasks;
  };
  struct Place {
    std::size_t graph;
    TaskId task;
  };

  [[nodiscard]] bool is_listed(const Task& task) const {
    return !only_operations_ || task.kind == Task::Kind::operation;
  }

  [[nodiscard]] OperationRecord record_of(const Graph& graph, TaskId id) const {
    const Task& task = graph.tasks[id];
    const int stage = graph.record.stage;
    OperationRecord operation{operation_id(execution_id_, stage, id), execution_id_, stage};
    if (const auto stored = graph.record.tasks.find(id); stored != graph.record.tasks.end()) {
      operation = stored->second;
    }
    Subject& subject = operation.subject;
    subject.operation = task.kind == Task::Kind::barrier ? "barrier" : task.name;
    subject.instance = subject_of(task);
    if (subject.node.empty()) subject.node = graph.record.nodes.get(subject.instance);
    if (task.link) {
      subject.source = task.instance;
      subject.target = task.link->target;
    }
    return operation;
  }

  /// The nearest listed tasks that it waits for, through those that are left out.
  [[nodiscard]] Strings dependencies(const Graph& graph, TaskId id) const {
    Strings ids;
    const std::vector<TaskId>& direct = graph.tasks[id].after;
    // Each comes before what waits for it, so taking the latest first meets none twice.
    for (std::set<TaskId> left{direct.begin(), direct.end()}; !left.empty();) {
      const TaskId earlier = left.extract(std::prev(left.end())).value();
      const Task& task = graph.tasks[earlier];
      if (is_listed(task)) {
        ids.push_back(operation_id(execution_id_, graph.record.stage, earlier));
      } else {
        left.insert(task.after.begin(), task.after.end());
      }
    }
    std::ranges::reverse(ids);
    return ids;
  }

  std::string execution_id_;
  bool only_operations_;
  std::vector<Graph> graphs_;
  std::vector<Place> places_;
};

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
                               show);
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
  const Tasks tasks{store, store.executions.get(call.caller.reach(), execution_id), stage,
                    options.flag("skip_internal")};
  static const Strings fields{"name",    "id",        "type",       "state",
                              "node_id", "source_id", "target_id",  "node_instance_id",
                              "attempt", "ended_at",  "started_at", "tasks_graph_id"};
  return http::list_response(
      call, query,
      http::page_of(query, tasks.size(), fields, std::bind_front(&Tasks::field, &tasks)), tasks);
}

http::Response get(const Store& store, const Call& call) {
  std::string execution_id;
  int stage = 0;
  std::size_t task = 0;
  if (RE2::FullMatch(call.id, R"((.+)-(\d+)-(\d+))", &execution_id, &stage, &task)) {
    if (const auto execution = store.executions.find(call.caller.reach(), execution_id)) {
      const Tasks tasks{store, *execution, stage, false};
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
