#include "workflows/builtin/update_changes.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/graph/lifecycle.hpp"

namespace tutti {
namespace {

void keep_scaled_count(InstanceCount& target, const InstanceCount& current) {
  if (current.declared != target.current) return;
  target.declared = current.declared;
  target.current = current.current;
}

/// Retry and timeout settings do not bear on what an operation makes.
bool differs(const Operations& before, const Operations& after, const std::string& name) {
  const Operation& one = before.get(name);
  const Operation& other = after.get(name);
  return one.task != other.task || one.inputs != other.inputs || one.executor != other.executor ||
         one.artifacts != other.artifacts || one.host != other.host;
}

bool differs(const Relationship& before, const Relationship& after, const std::string& name) {
  return differs(before.source_operations, after.source_operations, name) ||
         differs(before.target_operations, after.target_operations, name);
}

bool runs_differently(const Node& before, const Node& after, const LifecycleStep& step) {
  if (step.on == LifecycleStep::On::node || step.on == LifecycleStep::On::host) {
    return differs(before.operations, after.operations, step.operation);
  }
  return std::ranges::any_of(after.relationships, [&](const Relationship& relationship) {
    const Relationship* former = counterpart(after, relationship, before);
    return former != nullptr && differs(*former, relationship, step.operation);
  });
}

/// A change in how many there are is no reason to make an instance again.
Map capability_values(const Node& node) {
  Map values;
  for (const auto& [name, capability] : node.capabilities) {
    if (name != "scalable") values.set(name, List{capability.properties, capability.attributes});
  }
  return values;
}

void copy_operation(Operations& to, const Operations& from, const std::string& name) {
  if (const Operation* operation = from.find(name)) {
    to.set(name, *operation);
  } else {
    to.erase(name);
  }
}

void take_drift_checks(Node& node, const Node& from, const Lifecycle& lifecycle) {
  node.properties = from.properties;
  copy_operation(node.operations, from.operations, lifecycle.check_drift);
  if (is_advisory(from.operations.get(lifecycle.check_drift))) {
    node.operations.erase(lifecycle.check_drift);
  }
  const Relationship removed;
  for (Relationship& relationship : node.relationships) {
    const Relationship* next = counterpart(node, relationship, from);
    if (next == nullptr) next = &removed;
    const std::string& check = lifecycle.check_link_drift;
    copy_operation(relationship.source_operations, next->source_operations, check);
    copy_operation(relationship.target_operations, next->target_operations, check);
  }
}

}  // namespace

Plan keep_scaled_counts(Plan target, const Plan& current) {
  for (auto& [name, node] : target.nodes) {
    keep_scaled_count(node.count, current.nodes.get(name).count);
  }
  for (auto& [name, group] : target.scaling_groups) {
    keep_scaled_count(group.count, current.scaling_groups.get(name).count);
  }
  return target;
}

bool made_differently(const Node& before, const Node& after, const Plan& plan) {
  if (before.type != after.type || before.properties != after.properties) return true;
  if (before.artifacts != after.artifacts || before.attributes != after.attributes ||
      capability_values(before) != capability_values(after)) {
    return true;
  }
  const Lifecycle& lifecycle = lifecycle_of(plan);
  const auto installs_differently = [&](const LifecycleStep& step) {
    return !contains(lifecycle.establish, step.operation) && runs_differently(before, after, step);
  };
  // An input may reach a node through its update operations alone.
  const auto updates_differently = [&](const std::string& name) {
    return differs(before.operations, after.operations, name);
  };
  return std::ranges::any_of(lifecycle.install, installs_differently) ||
         (lifecycle.update.is_offered_by(after) &&
          std::ranges::any_of(lifecycle.update.operations, updates_differently));
}

bool made_differently(const Relationship& before, const Relationship& after, const Plan& plan) {
  const Lifecycle& lifecycle = lifecycle_of(plan);
  const auto own_properties = [](Map properties) {
    // These shape the graph, and their effect shows there.
    properties.erase("connection_type");
    properties.erase("operation");
    return properties;
  };
  return own_properties(before.properties) != own_properties(after.properties) ||
         before.capability_properties != after.capability_properties ||
         std::ranges::any_of(
             lifecycle.establish,
             [&](const std::string& name) { return differs(before, after, name); }) ||
         (implements(after, lifecycle.update_link) &&
          differs(before, after, lifecycle.update_link));
}

bool implements(const Relationship& relationship, const std::string& operation) {
  return relationship.source_operations.contains(operation) ||
         relationship.target_operations.contains(operation);
}

bool must_be_kept(const Topology& topology, const Instance& instance) {
  // A new name is the one change that does call for a new deployment.
  const Value& drift = drift_of(instance)["deployment"];
  const bool renamed = drift.is_list() && std::ranges::count(drift.as_list(), Value{"id"}) > 0;
  return !renamed &&
         contains(topology.node_of(instance).type_hierarchy, "cloudify.nodes.Component");
}

TopologyChange view_for_drift_checks(const Topology& current, const Topology& next) {
  TopologyChange change;
  Plan plan = current.plan();
  for (const auto& [name, node] : next.plan().nodes) {
    if (Node* known = plan.nodes.find(name)) {
      take_drift_checks(*known, node, lifecycle_of(next.plan()));
      continue;
    }
    plan.nodes.set(name, node);
    for (const Instance* added : next.instances_of(name)) {
      change.saved.push_back({.id = added->id, .node = name, .index = added->index});
    }
  }
  for (const auto& [name, value] : next.plan().input_values) plan.input_values.set(name, value);
  for (const auto& [name, id] : next.plan().namespaces) plan.namespaces.set(name, id);
  change.plan = std::move(plan);
  return change;
}

}  // namespace tutti
