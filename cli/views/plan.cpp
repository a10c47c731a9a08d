#include "cli/views/plan.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cli/views/names.hpp"
#include "core/text.hpp"
#include "workflows/builtin/catalog.hpp"

namespace tutti::cli {
namespace {

std::string last_part(std::string_view dotted) {
  return std::string{dotted.substr(dotted.rfind('.') + 1)};
}

Lines node_table(const Topology& topology) {
  Lines rows;
  for (const auto& [name, node] : topology.plan().nodes) {
    Strings relationships;
    for (const Relationship& relationship : node.relationships) {
      relationships.push_back(last_part(relationship.type) + " " + relationship.target);
    }
    rows.push_back({{name, Style::bold},
                    {node.type},
                    {std::to_string(topology.instances_of(name).size())},
                    {join(relationships, ", ")}});
  }
  return table({"NODE", "TYPE", "INSTANCES", "RELATIONSHIPS"}, std::move(rows));
}

/// Ids are random in a deployment, so a plan says "web[2]".
std::string label_of(const Topology& topology, const std::string& id) {
  const Instance& instance = topology.at(id);
  return fmt::format("{}[{}]", instance.node, instance.index);
}

/// Each task's step: the length of the longest chain of operations that ends with it.
std::vector<std::size_t> steps_of(const TaskGraph& graph) {
  std::vector<std::size_t> steps;
  for (const Task& task : graph) {
    std::size_t before = 0;
    for (const TaskId earlier : task.after) before = std::max(before, steps[earlier]);
    steps.push_back(task.kind == Task::Kind::operation ? before + 1 : before);
  }
  return steps;
}

Line operation_row(const Task& task, std::size_t step, const Topology& topology) {
  const Operation& operation = operation_of(task, topology);
  std::string subject = label_of(topology, task.instance);
  std::string name = short_operation(task.name);
  if (task.link) {
    subject += " -> " + label_of(topology, task.link->target);
    name += task.on_target ? " (target)" : " (source)";
  }
  const Value script = operation.artifacts.empty() ? operation.inputs.get("script_path")
                                                   : operation.artifacts.front().file;
  const std::string implementation = script.is_string() ? script.as_string()
                                     : operation.inputs.contains("script_source") ? "inline script"
                                                                                  : operation.task;
  return {{std::to_string(step)}, {subject, Style::bold}, {name}, {implementation, Style::dim}};
}

Lines operation_table(const Topology& topology) {
  const TaskGraph graph = install_graph(topology);
  const std::vector<std::size_t> steps = steps_of(graph);
  std::map<std::size_t, Lines> by_step;
  for (std::size_t id = 0; id < graph.size(); ++id) {
    if (graph[id].kind != Task::Kind::operation) continue;
    by_step[steps[id]].push_back(operation_row(graph[id], steps[id], topology));
  }
  if (by_step.empty()) return {{{"Installing runs no operation."}}};
  Lines rows;
  for (auto& [step, of_step] : by_step) append(rows, std::move(of_step));
  return table({"STEP", "INSTANCE", "OPERATION", "IMPLEMENTATION"}, std::move(rows));
}

/// For the inside of a quoted string in DOT.
std::string escaped(std::string_view text) {
  return replace_all(replace_all(one_line(text), "\\", "\\\\"), "\"", "\\\"");
}

}  // namespace

Lines plan_as_text(const Topology& topology) {
  Lines lines = node_table(topology);
  lines.emplace_back();
  append(lines, operation_table(topology));
  return lines;
}

Lines plan_as_dot(const Topology& topology) {
  Lines lines{{{"digraph plan {"}}, {{"  rankdir=BT;"}}, {{"  node [shape=box, style=rounded];"}}};
  for (const auto& [name, node] : topology.plan().nodes) {
    lines.push_back(
        {{fmt::format(R"(  "{0}" [label="{0}\n{1}\n{2}"];)", escaped(name), escaped(node.type),
                      count_of(topology.instances_of(name).size(), "instance"))}});
    for (const Relationship& relationship : node.relationships) {
      lines.push_back({{fmt::format(
          R"(  "{}" -> "{}" [label="{}", style={}];)", escaped(name), escaped(relationship.target),
          escaped(last_part(relationship.type)), relationship.contained ? "solid" : "dashed")}});
    }
  }
  lines.push_back({{"}"}});
  return lines;
}

}  // namespace tutti::cli
