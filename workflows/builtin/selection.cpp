#include "workflows/builtin/selection.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti {
namespace {

class Filter {
 public:
  explicit Filter(const Strings& names) : names_(names.begin(), names.end()) {}
  bool operator()(const std::string& name) const { return names_.empty() || names_.contains(name); }

 private:
  InstanceIds names_;
};

Strings ids_of(const Topology& topology) {
  Strings ids;
  for (const Instance& instance : topology.instances()) ids.push_back(instance.id);
  return ids;
}

std::string no_such_instance(const Topology& topology, std::string_view parameter,
                             const std::string& id) {
  const std::vector<const Instance*> of_node = topology.instances_of(id);
  if (of_node.empty()) return no_such(parameter, "node instance", id, ids_of(topology));
  return fmt::format("parameter '{}': '{}' is a node, not a node instance; did you mean '{}'?",
                     parameter, id, of_node.front()->id);
}

void check_type_names(Progress& progress) {
  const Strings wanted = progress.arguments().names("type_names");
  if (wanted.empty()) return;
  std::set<std::string> types;
  for (const auto& [name, node] : progress.topology().plan().nodes) {
    types.insert(node.type_hierarchy.begin(), node.type_hierarchy.end());
  }
  // Never an error: real types' names are too much alike to tell a slip from a type not in use.
  for (const std::string& type : wanted) {
    if (types.contains(type)) continue;
    progress.warn(no_such("type_names", "node of type", type, Strings(types.begin(), types.end())));
  }
}

}  // namespace

InstanceIds selected(const Progress& progress) {
  const Filter type{progress.arguments().names("type_names")};
  const Filter node{progress.arguments().names("node_ids")};
  const Filter id{progress.arguments().names("node_instance_ids")};
  const auto is_wanted_type = [&type](const std::string& name) { return type(name); };
  const Topology& topology = progress.topology();
  InstanceIds chosen;
  for (const Instance& instance : topology.instances()) {
    if (id(instance.id) && node(instance.node) &&
        std::ranges::any_of(topology.node_of(instance).type_hierarchy, is_wanted_type)) {
      chosen.insert(instance.id);
    }
  }
  return chosen;
}

void check_filters(Progress& progress) {
  const Topology& topology = progress.topology();
  for (const std::string& name : progress.arguments().names("node_ids")) {
    if (topology.plan().nodes.contains(name)) continue;
    const Strings nodes = topology.plan().nodes.keys();
    const std::string problem = no_such("node_ids", "node", name, nodes);
    if (!did_you_mean(name, nodes).empty()) throw invalid(problem);
    progress.warn(problem);
  }
  for (const std::string& id : progress.arguments().names("node_instance_ids")) {
    if (topology.find(id) != nullptr) continue;
    const std::string problem = no_such_instance(topology, "node_instance_ids", id);
    const bool is_slip =
        !topology.instances_of(id).empty() || !did_you_mean(id, ids_of(topology)).empty();
    if (is_slip) throw invalid(problem);
    progress.warn(problem);
  }
  check_type_names(progress);
}

InstanceIds all_instances(const Topology& topology) {
  InstanceIds ids;
  for (const Instance& instance : topology.instances()) ids.insert(instance.id);
  return ids;
}

void require_instance(const Topology& topology, std::string_view parameter, const std::string& id) {
  if (topology.find(id) == nullptr) throw invalid(no_such_instance(topology, parameter, id));
}

Strings instance_ids(const Progress& progress, std::string_view parameter) {
  Strings ids = progress.arguments().names(parameter);
  for (const std::string& id : ids) require_instance(progress.topology(), parameter, id);
  return ids;
}

Order requested_order(const Progress& progress, bool otherwise) {
  return progress.arguments().flag("run_by_dependency_order", otherwise) ? Order::targets_first
                                                                         : Order::none;
}

}  // namespace tutti
