#include "api/routes/task_list.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "api/routes/common_fields.hpp"

namespace tutti::api {
namespace {

using http::Selection;

constexpr const char* remote_task = "RemoteWorkflowTask";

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

}  // namespace

std::string graph_id(const std::string& execution_id, int stage) {
  return fmt::format("{}-{}", execution_id, stage);
}

Map show_operation(const OperationRecord& operation, const Selection& /*selection*/) {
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

TaskList::TaskList(const History& history, const ExecutionRecord& execution,
                   std::optional<int> stage, bool only_operations)
    : execution_id_{execution.id}, only_operations_{only_operations} {
  for (GraphRecord& record : history.graphs(execution.key, true)) {
    if (stage && record.stage != *stage) continue;
    TaskGraph graph = decode_task_graph(std::exchange(record.graph, {}));
    for (TaskId task = 0; task < graph.size(); ++task) {
      if (is_listed(graph[task])) places_.push_back({graphs_.size(), task});
    }
    graphs_.push_back({std::move(record), std::move(graph)});
  }
}

Value TaskList::field(std::size_t position, const std::string& name) const {
  const auto [graph, id] = places_[position];
  if (name == "type") return type_of(graphs_[graph].tasks[id]);
  const OperationRecord operation = record_of(graphs_[graph], id);
  if (name == "state") return to_string(operation.progress.state);
  return show_operation(operation, Selection::nothing()).get(name);
}

Map TaskList::operator()(std::size_t position, const Selection& selection) const {
  if (places_.empty()) return show_operation({}, selection);
  const Graph& graph = graphs_[places_[position].graph];
  const TaskId id = places_[position].task;
  const OperationRecord operation = record_of(graph, id);
  Map fields = show_operation(operation, selection);
  fields.set("type", type_of(graph.tasks[id]));
  if (selection.wants({"dependencies"})) fields.set("dependencies", dependencies(graph, id));
  fields.set("parameters", Map{{"current_retries", operation.progress.retry_number},
                               {"total_retries", operation.progress.max_retries},
                               {"containing_subgraph", nullptr},
                               {"retried_task", nullptr},
                               {"task_kwargs", Map{}}});
  return fields;
}

bool TaskList::is_listed(const Task& task) const {
  return !only_operations_ || task.kind == Task::Kind::operation;
}

OperationRecord TaskList::record_of(const Graph& graph, TaskId id) const {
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

Strings TaskList::dependencies(const Graph& graph, TaskId id) const {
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

}  // namespace tutti::api
