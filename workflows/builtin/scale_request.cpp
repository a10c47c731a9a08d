#include "workflows/builtin/scale_request.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/builtin/selection.hpp"

namespace tutti {
namespace {

std::string entity_to_scale(const Plan& plan, const Arguments& arguments) {
  // Before DSL 1.3 the parameter was called node_id.
  const char* parameter = "scalable_entity_name";
  if (arguments.text(parameter).empty() && !arguments.text("node_id").empty())
    parameter = "node_id";
  std::string name = arguments.text(parameter);
  if (name.empty()) throw invalid("parameter 'scalable_entity_name' must name a node or a group");
  const bool scale_compute = arguments.flag("scale_compute");
  if (plan.scaling_groups.contains(name)) return name;
  if (const Node* node = plan.nodes.find(name)) {
    return scale_compute ? node->host.value_or(name) : name;
  }
  if (plan.groups.contains(name)) {
    throw invalid(fmt::format("parameter '{}': group '{}' has no scaling policy", parameter, name));
  }
  Strings entities = plan.nodes.keys();
  for (const auto& [group, definition] : plan.scaling_groups) entities.push_back(group);
  throw invalid(no_such(parameter, "node or scaling group", name, entities));
}

/// Of node instances or of group instances.
Strings read_ids(const Progress& progress, std::string_view parameter) {
  Strings ids = progress.arguments().names(parameter);
  if (ids.empty()) return ids;
  InstanceIds groups;
  for (const Instance& instance : progress.topology().instances()) {
    for (const GroupInstance& group : instance.scaling_groups) groups.insert(group.id);
  }
  for (const std::string& id : ids) {
    if (!groups.contains(id)) require_instance(progress.topology(), parameter, id);
  }
  return ids;
}

/// The id of the instance of `entity` that `instance` is or lies in; empty if there is none.
std::string unit_of(const Topology& topology, const Instance* instance, const std::string& entity) {
  for (; instance != nullptr; instance = topology.container_of(*instance)) {
    const auto group = std::ranges::find(instance->scaling_groups, entity, &GroupInstance::name);
    if (group != instance->scaling_groups.end()) return group->id;
    if (instance->node == entity) return instance->id;
  }
  return {};
}

/// What is broken goes before what works, so a scale-in that failed can simply be repeated.
Strings broken_units(const Topology& topology, const std::string& entity, const Strings& keep) {
  InstanceIds seen(keep.begin(), keep.end());
  for (const std::string& id : keep) seen.insert(unit_of(topology, topology.find(id), entity));
  Strings broken;
  for (const Instance& instance : topology.instances()) {
    if (is_started(instance)) continue;
    const std::string unit = unit_of(topology, &instance, entity);
    if (!unit.empty() && seen.insert(unit).second) broken.push_back(unit);
  }
  return broken;
}

}  // namespace

ScaleRequest::ScaleRequest(const Progress& progress)
    : topology_{progress.topology()},
      entity_{entity_to_scale(topology_.plan(), progress.arguments())},
      delta_{progress.arguments().integer("delta", 1)},
      hints_{.remove_first = read_ids(progress, "include_instances"),
             .keep = read_ids(progress, "exclude_instances")} {
  if (!hints_.remove_first.empty() || !hints_.keep.empty()) {
    const char* both = "parameters 'include_instances' and 'exclude_instances'";
    if (delta_ > 0) throw invalid(fmt::format("{} need a negative delta", both));
    if (progress.arguments().flag("scale_compute")) {
      throw invalid(fmt::format("{} do not go with scale_compute: scale the host by name", both));
    }
  }
  if (delta_ < 0 && hints_.remove_first.empty()) {
    hints_.remove_first = broken_units(topology_, entity_, hints_.keep);
  }
}

Topology ScaleRequest::outcome() const {
  const std::int64_t count = count_in(topology_.plan(), entity_);
  if (delta_ < -count || delta_ > std::numeric_limits<int>::max() - count) {
    throw invalid(fmt::format("parameter 'delta': '{}' has {} and cannot be scaled by {}", entity_,
                              count_of(static_cast<std::size_t>(count), "instance"), delta_));
  }
  Plan plan = with_count(topology_.plan(), entity_, count + delta_);
  std::vector<Instance> instances = reexpand(plan, topology_, hints_);
  return {std::move(plan), std::move(instances)};
}

std::int64_t count_in(const Plan& plan, const std::string& entity) {
  const ScalingGroup* group = plan.scaling_groups.find(entity);
  return (group != nullptr ? group->count : plan.nodes.at(entity).count).current.as_integer();
}

Plan with_count(Plan plan, const std::string& entity, std::int64_t count) {
  ScalingGroup* group = plan.scaling_groups.find(entity);
  InstanceCount& counts = group != nullptr ? group->count : plan.nodes.at(entity).count;
  if (counts.declared.is_null()) counts.declared = counts.current;
  counts.current = count;
  return plan;
}

}  // namespace tutti
