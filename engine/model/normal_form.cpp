#include "engine/model/normal_form.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "engine/model/plan_codec.hpp"

namespace tutti {
namespace {

template <typename T>
Value each(const OrderedMap<T>& items, Map (*form)(const T&)) {
  Map forms;
  for (const auto& [name, item] : items) forms.set(name, form(item));
  return forms;
}

Value sorted(Strings names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// A whole number of seconds is shown as it was most likely written, without a fraction.
Value seconds_form(const std::optional<double>& seconds) {
  constexpr double largest_exact = 1e15;
  if (!seconds || !(*seconds > -largest_exact && *seconds < largest_exact)) return seconds;
  const auto whole = static_cast<std::int64_t>(*seconds);
  return static_cast<double>(whole) == *seconds ? Value{whole} : Value{*seconds};
}

Map parameter_form(const Parameter& parameter) {
  Map form;
  if (!parameter.type.empty()) form.set("type", parameter.type);
  if (parameter.default_value && !parameter.default_value->is_null()) {
    form.set("default", *parameter.default_value);
  }
  return form;
}

Map operation_form(const Operation& operation) {
  return with_tosca_fields(
      {{"implementation",
        operation.plugin + (operation.plugin.empty() ? "" : ".") + operation.task},
       {"inputs", operation.inputs},
       {"executor", operation.executor},
       {"max_retries", operation.max_retries},
       {"retry_interval", seconds_form(operation.retry_interval)},
       {"timeout", seconds_form(operation.timeout)}},
      operation);
}

Map relationship_form(const Relationship& relationship) {
  return with_tosca_fields(
      {{"type", relationship.type},
       {"type_hierarchy", relationship.type_hierarchy},
       {"target", relationship.target},
       {"properties", relationship.properties},
       {"source_operations", each(relationship.source_operations, operation_form)},
       {"target_operations", each(relationship.target_operations, operation_form)}},
      relationship);
}

Map node_form(const Node& node) {
  List relationships;
  for (const Relationship& relationship : node.relationships) {
    relationships.emplace_back(relationship_form(relationship));
  }
  Map form{{"type", node.type},
           {"type_hierarchy", node.type_hierarchy},
           {"properties", node.properties},
           {"host", node.host},
           {"instances", node.count.current}};
  form.set("operations", each(node.operations, operation_form));
  form.set("relationships", std::move(relationships));
  return with_tosca_fields(std::move(form), node);
}

Map output_form(const Output& output) {
  return {{"value", output.value}};
}

Map workflow_form(const Workflow& workflow) {
  return {{"implementation", workflow.plugin + "." + workflow.task},
          {"parameters", each(workflow.parameters, parameter_form)}};
}

Map group_form(const Group& group) {
  return {{"members", sorted(group.members)}};
}

Map scaling_group_form(const ScalingGroup& group) {
  return {{"members", sorted(group.members)},
          {"instances", group.count.current},
          {"min_instances", group.count.minimum},
          {"max_instances", group.count.maximum}};
}

void increment(Value& count) {
  count = count.is_null() ? 1 : count.as_integer() + 1;
}

Map zero_for_each(const Strings& names) {
  Map counts;
  for (const std::string& name : names) counts.set(name, 0);
  return counts;
}

}  // namespace

Value normal_form(const Plan& plan) {
  Map form;
  form.set("inputs", each(plan.inputs, parameter_form));
  form.set("nodes", each(plan.nodes, node_form));
  form.set("outputs", each(plan.outputs, output_form));
  form.set("capabilities", each(plan.capabilities, output_form));
  form.set("workflows", each(plan.workflows, workflow_form));
  form.set("groups", each(plan.groups, group_form));
  form.set("scaling_groups", each(plan.scaling_groups, scaling_group_form));
  return form;
}

Value normal_form(const Topology& topology) {
  const Plan& plan = topology.plan();
  Map instances = zero_for_each(plan.nodes.keys());
  Map group_instances = zero_for_each(plan.scaling_groups.keys());
  Map links;
  std::unordered_set<std::string_view> seen_groups;
  for (const Instance& instance : topology.instances()) {
    increment(instances[instance.node]);
    for (const GroupInstance& group : instance.scaling_groups) {
      if (seen_groups.insert(group.id).second) increment(group_instances[group.name]);
    }
    for (const Link& link : instance.links) {
      Value& targets = links[instance.node];
      if (targets.is_null()) targets = Map{};
      increment(targets.as_map()[topology.relationship_of(instance, link).target]);
    }
  }
  Value form = normal_form(plan);
  form.as_map().set("input_values", plan.input_values);
  form.as_map().set("instance_counts", std::move(instances));
  form.as_map().set("link_counts", std::move(links));
  form.as_map().set("group_instance_counts", std::move(group_instances));
  return form;
}

}  // namespace tutti
