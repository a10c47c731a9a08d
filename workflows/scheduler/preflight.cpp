#include "workflows/scheduler/preflight.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/sdk/checked_executor.hpp"
#include "workflows/scheduler/task_text.hpp"

namespace tutti {
namespace {

const CheckedExecutor* checked_executor(const Registry& registry, const Operation& operation) {
  const Registry::Entry entry = registry.find(operation.task);
  return entry ? entry.executor->target<CheckedExecutor>() : nullptr;
}

void require_executors(const TaskGraph& graph, const Topology& topology, const Registry& registry) {
  OrderedMap<std::string> missing;
  for (const Task& task : graph) {
    if (task.kind != Task::Kind::operation) continue;
    const Operation& operation = operation_of(task, topology);
    if (registry.find(operation.task) || missing.contains(operation.task)) continue;
    missing.set(operation.task,
                fmt::format("no executor serves '{}{}{}', which {} needs for {}", operation.plugin,
                            operation.plugin.empty() ? "" : ".", operation.task,
                            describe_place(task, topology), task.name));
  }
  Strings lines;
  for (const auto& [task, line] : missing) lines.push_back(line);
  if (!lines.empty()) throw invalid(join(lines, "\n"));
}

/// A template is valid without its scripts.
void require_files(const TaskGraph& graph, const Topology& topology,
                   const std::function<Path()>& blueprint_folder) {
  OrderedMap<bool> seen;
  Strings missing;
  for (const Task& task : graph) {
    if (task.kind != Task::Kind::operation) continue;
    for (const Artifact& artifact : operation_of(task, topology).artifacts) {
      if (contains(artifact.file, "://") || std::exchange(seen[artifact.file], true)) continue;
      if (std::filesystem::exists(blueprint_folder() / artifact.file)) continue;
      missing.push_back(fmt::format("the blueprint has no file '{}', which {} needs for {}",
                                    artifact.file, describe_place(task, topology), task.name));
    }
  }
  if (!missing.empty()) throw invalid(join(missing, "\n"));
}

/// For the whole plan, since what a later stage will run is not known yet.
void require_tools(const Plan& plan, const Registry& registry) {
  Strings checked;
  const auto check = [&](const std::string& node, const Operations& operations) {
    for (const auto& [name, operation] : operations) {
      if (operation.artifacts.empty() || contains(checked, operation.task)) continue;
      checked.push_back(operation.task);
      const CheckedExecutor* executor = checked_executor(registry, operation);
      const std::string lack = executor != nullptr && executor->lacks ? executor->lacks() : "";
      if (lack.empty()) continue;
      throw invalid(fmt::format("node '{}' runs {} for {}, but {}", node,
                                operation.artifacts.front().file, name, lack));
    }
  };
  for (const auto& [name, node] : plan.nodes) {
    check(name, node.operations);
    for (const Relationship& relationship : node.relationships) {
      check(name, relationship.source_operations);
      check(name, relationship.target_operations);
    }
  }
}

void require_no_objection(const TaskGraph& graph, const Topology& topology,
                          const Registry& registry) {
  OrderedMap<bool> asked;
  Strings objections;
  for (const Task& task : graph) {
    if (task.kind != Task::Kind::operation || task.link || !task.extra_inputs.empty()) continue;
    const Operation& operation = operation_of(task, topology);
    const CheckedExecutor* executor = checked_executor(registry, operation);
    if (executor == nullptr || !executor->objection) continue;
    const Node& node = topology.node_of(topology.at(task.instance));
    if (std::exchange(asked[node.name + '\n' + task.name], true)) continue;
    const std::string objection = executor->objection(
        {node.properties, operation.inputs, topology.instances_of(node.name).size()});
    if (objection.empty()) continue;
    objections.push_back(
        fmt::format("node '{}' cannot run {}: {}", node.name, task.name, objection));
  }
  if (!objections.empty()) throw invalid(join(objections, "\n"));
}

}  // namespace

void check_before_running(const TaskGraph& graph, const Topology& topology,
                          const Registry& registry, const std::function<Path()>& blueprint_folder) {
  require_executors(graph, topology, registry);
  require_tools(topology.plan(), registry);
  require_files(graph, topology, blueprint_folder);
  require_no_objection(graph, topology, registry);
}

}  // namespace tutti
