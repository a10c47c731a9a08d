#include "workflows/graph/task_graph.hpp"

#include <utility>

#include "workflows/graph/deployment_operation.hpp"

namespace tutti {
namespace {

// The numbers of Task::Kind and Task::Tolerance are stored: add to those lists only at the end.
Value encode_task(const Task& task) {
  Map fields{{"kind", static_cast<int>(task.kind)}};
  const auto unless_usual = [&fields](const char* key, Value value) {
    if (value.truthy()) fields.set(key, std::move(value));
  };
  unless_usual("instance", task.instance);
  unless_usual("name", task.name);
  if (task.link) fields.set("link", List{task.link->relationship, task.link->target});
  unless_usual("on_target", task.on_target);
  unless_usual("inputs", task.extra_inputs);
  unless_usual("no_retries", !task.retry_errors);
  unless_usual("tolerance", static_cast<int>(task.tolerance));
  unless_usual("until_truthy", task.until_truthy);
  if (task.only_if_succeeded) fields.set("only_if", *task.only_if_succeeded);
  unless_usual("after", List(task.after.begin(), task.after.end()));
  unless_usual("turn", task.turn);
  return fields;
}

Task decode_task(const Value& fields) {
  Task task{.kind = static_cast<Task::Kind>(fields["kind"].as_integer()),
            .on_target = fields["on_target"].truthy(),
            .retry_errors = !fields["no_retries"].truthy(),
            .until_truthy = fields["until_truthy"].truthy()};
  if (const Value* instance = fields.find("instance")) task.instance = instance->as_string();
  if (const Value* name = fields.find("name")) task.name = name->as_string();
  if (const Value* link = fields.find("link")) {
    task.link = Link{static_cast<std::size_t>(link->as_list().at(0).as_integer()),
                     link->as_list().at(1).as_string()};
  }
  if (const Value* inputs = fields.find("inputs")) task.extra_inputs = inputs->as_map();
  if (const Value* tolerance = fields.find("tolerance")) {
    task.tolerance = static_cast<Task::Tolerance>(tolerance->as_integer());
  }
  if (const Value* guard = fields.find("only_if")) {
    task.only_if_succeeded = static_cast<TaskId>(guard->as_integer());
  }
  if (const Value* after = fields.find("after")) {
    for (const Value& id : after->as_list()) {
      task.after.push_back(static_cast<TaskId>(id.as_integer()));
    }
  }
  if (const Value* turn = fields.find("turn")) task.turn = turn->as_string();
  return task;
}

}  // namespace

const Operation& operation_of(const Task& task, const Topology& topology) {
  static const Operation uninstall_children{.task = uninstall_children_task};
  if (task.instance.empty() && task.name == uninstall_children_task) return uninstall_children;
  const Instance& instance = topology.at(task.instance);
  if (!task.link) return topology.node_of(instance).operations.at(task.name);
  const Relationship& relationship = topology.relationship_of(instance, *task.link);
  return (task.on_target ? relationship.target_operations : relationship.source_operations)
      .at(task.name);
}

const std::string& subject_of(const Task& task) {
  return task.link && task.on_target ? task.link->target : task.instance;
}

Value encode(const TaskGraph& graph) {
  List tasks;
  tasks.reserve(graph.size());
  for (const Task& task : graph) tasks.push_back(encode_task(task));
  return tasks;
}

TaskGraph decode_task_graph(const Value& value) {
  TaskGraph graph;
  graph.reserve(value.as_list().size());
  for (const Value& task : value.as_list()) graph.push_back(decode_task(task));
  return graph;
}

}  // namespace tutti
