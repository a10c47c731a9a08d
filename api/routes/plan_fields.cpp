#include "api/routes/plan_fields.hpp"

#include <utility>

#include "api/routes/common_fields.hpp"
#include "engine/model/plan_codec.hpp"

namespace tutti::api {
namespace {

/// As a blueprint would have it: what was not written is left out.
Map show_parameter(const Parameter& parameter) {
  List constraints;
  for (const Constraint& constraint : parameter.constraints) {
    constraints.emplace_back(Map{{constraint.name, constraint.argument}});
  }
  Map fields{{"type", parameter.type},
             {"item_type", parameter.item_type},
             {"description", parameter.description},
             {"display_label", parameter.display_label},
             {"display", parameter.display},
             {"hidden", parameter.hidden},
             {"constraints", std::move(constraints)}};
  fields.erase_if([](const Map::Entry& field) { return !field.second.truthy(); });
  if (parameter.default_value) fields.set("default", *parameter.default_value);
  if (!parameter.required) fields.set("required", false);
  return fields;
}

Map show_parameters(const Parameters& parameters) {
  Map shown;
  for (const auto& [name, parameter] : parameters) shown.set(name, show_parameter(parameter));
  return shown;
}

Map show_operations(const Operations& operations) {
  Map shown;
  for (const auto& [name, operation] : operations) {
    shown.set(name, with_tosca_fields({{"operation", operation.task},
                                       {"plugin", operation.plugin},
                                       {"inputs", operation.inputs},
                                       {"executor", operation.executor},
                                       {"max_retries", operation.max_retries},
                                       {"retry_interval", operation.retry_interval},
                                       {"timeout", operation.timeout},
                                       {"timeout_recoverable", operation.timeout_recoverable}},
                                      operation));
  }
  return shown;
}

Map show_relationship(const Relationship& relationship) {
  return with_tosca_fields({{"type", relationship.type},
                            {"type_hierarchy", relationship.type_hierarchy},
                            {"target_id", relationship.target},
                            {"properties", relationship.properties},
                            {"source_operations", show_operations(relationship.source_operations)},
                            {"target_operations", show_operations(relationship.target_operations)}},
                           relationship);
}

const Value& declared_count(const InstanceCount& count) {
  return count.declared.is_null() ? count.current : count.declared;
}

}  // namespace

Map show_node(const Node& node) {
  Map operations = show_operations(node.operations);
  for (const auto& [short_name, full_name] : node.short_operation_names) {
    operations.set(short_name, operations.get(full_name));
  }
  List relationships;
  for (const Relationship& relationship : node.relationships) {
    relationships.emplace_back(show_relationship(relationship));
  }
  return with_tosca_fields({{"id", node.name},
                            {"type", node.type},
                            {"type_hierarchy", node.type_hierarchy},
                            {"host_id", node.host},
                            {"properties", node.properties},
                            {"operations", std::move(operations)},
                            {"relationships", std::move(relationships)},
                            {"plugins", List{}},
                            {"plugins_to_install", nullptr},
                            {"number_of_instances", node.count.current},
                            {"planned_number_of_instances", node.count.current},
                            {"deploy_number_of_instances", declared_count(node.count)},
                            {"min_number_of_instances", node.count.minimum},
                            {"max_number_of_instances", node.count.maximum}},
                           node);
}

Map show_outputs(const OrderedMap<Output>& outputs) {
  Map shown;
  for (const auto& [name, output] : outputs) {
    shown.set(name, Map{{"description", output.description}, {"value", output.value}});
  }
  return shown;
}

Map show_workflow(const std::string& name, const Workflow& workflow) {
  return with_tosca_fields({{"name", name},
                            {"plugin", workflow.plugin},
                            {"operation", workflow.task},
                            {"parameters", show_parameters(workflow.parameters)},
                            {"is_cascading", workflow.is_cascading},
                            {"availability_rules", workflow.availability_rules}},
                           workflow);
}

Map show_groups(const Plan& plan) {
  Map shown;
  for (const auto& [name, group] : plan.groups) {
    shown.set(name, Map{{"members", group.members}, {"policies", group.policies}});
  }
  return shown;
}

Map show_scaling_groups(const Plan& plan) {
  Map shown;
  for (const auto& [name, group] : plan.scaling_groups) {
    const Map properties{{"current_instances", group.count.current},
                         {"planned_instances", group.count.current},
                         {"default_instances", declared_count(group.count)},
                         {"min_instances", group.count.minimum},
                         {"max_instances", group.count.maximum}};
    shown.set(name, Map{{"members", group.members}, {"properties", properties}});
  }
  return shown;
}

Map show_plan(const Plan& plan) {
  Map shown{{"version", Map{{"raw", plan.dialect}}},
            {"description", or_null(plan.description)},
            {"metadata", plan.metadata},
            {"inputs", show_parameters(plan.inputs)},
            {"outputs", show_outputs(plan.outputs)},
            {"capabilities", show_outputs(plan.capabilities)},
            {"groups", show_groups(plan)},
            {"scaling_groups", show_scaling_groups(plan)},
            {"deployment_settings", plan.deployment_settings},
            {"deployment_plugins_to_install", List{}},
            {"workflow_plugins_to_install", List{}},
            {"host_agent_plugins_to_install", List{}}};
  Map data_types;
  for (const auto& [name, fields] : plan.data_types) {
    data_types.set(name, Map{{"properties", show_parameters(fields)}});
  }
  shown.set("data_types", std::move(data_types));
  Map workflows;
  for (const auto& [name, workflow] : plan.workflows)
    workflows.set(name, show_workflow(name, workflow));
  shown.set("workflows", std::move(workflows));
  List nodes;
  for (const auto& [name, node] : plan.nodes) nodes.emplace_back(show_node(node));
  shown.set("nodes", std::move(nodes));
  return shown;
}

}  // namespace tutti::api
