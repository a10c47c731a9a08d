#include "engine/functions/plan_values.hpp"

#include <fmt/format.h>

#include "engine/functions/call.hpp"

namespace tutti {
namespace {

using Visit = std::function<void(const Value&, const Site&)>;
using enum Site::Kind;

void visit_each(const Map& values, Site site, const Visit& visit) {
  for (const auto& [name, value] : values) {
    site.name = name;
    visit(value, site);
  }
}

void visit_operations(const Operations& operations, const Parties& parties, const Visit& visit) {
  for (const auto& [name, operation] : operations) {
    visit_each(operation.inputs, {.parties = parties, .what = "input", .operation = name}, visit);
  }
}

void visit_count(const InstanceCount& count, const Site& site, const Visit& visit) {
  for (const Value* value : {&count.current, &count.minimum, &count.maximum}) visit(*value, site);
}

void visit_all_but_properties(const Plan& plan, const Node& node, const Visit& visit) {
  const Parties own{.self = {&node}};
  visit_each(node.attributes, {ordinary, own, "attribute"}, visit);
  for (const auto& [name, capability] : node.capabilities) {
    visit_each(capability.properties, {ordinary, own, "capability property"}, visit);
    visit_each(capability.attributes, {ordinary, own, "capability attribute"}, visit);
  }
  for (const auto& [name, artifact] : node.artifacts) {
    visit_each(artifact.properties, {ordinary, own, "artifact property"}, visit);
  }
  visit_count(node.count, {setting, own, "the instance count"}, visit);
  visit_operations(node.operations, own, visit);
  for (const Relationship& relationship : node.relationships) {
    const Parties ends{.source = {&node},
                       .target = {plan.nodes.find(relationship.target)},
                       .relationship = &relationship};
    const Site::Kind kind = relationship.name.empty() ? relationship_property : ordinary;
    visit_each(relationship.properties, {kind, ends, "property"}, visit);
    visit_each(relationship.capability_properties, {ordinary, ends, "capability property"}, visit);
    visit_each(relationship.attributes, {ordinary, ends, "attribute"}, visit);
    visit_operations(relationship.source_operations, ends, visit);
    visit_operations(relationship.target_operations, ends, visit);
  }
}

}  // namespace

std::string Site::describe() const {
  std::string text{what};
  if (!name.empty()) text += fmt::format(" '{}'", name);
  if (!operation.empty()) text += fmt::format(" of operation '{}'", operation);
  if (parties.self.node != nullptr) text += fmt::format(" of node '{}'", parties.self.node->name);
  if (parties.source.node != nullptr && parties.target.node != nullptr) {
    text += fmt::format(" of the relationship from '{}' to '{}'", parties.source.node->name,
                        parties.target.node->name);
  }
  return text;
}

void for_each_value(const Plan& plan, const Visit& visit) {
  for (const auto& [name, node] : plan.nodes) {
    visit_each(node.properties, {ordinary, {.self = {&node}}, "property"}, visit);
  }
  for (const auto& [name, node] : plan.nodes) visit_all_but_properties(plan, node, visit);
  for (const auto& [name, group] : plan.scaling_groups) {
    visit_count(group.count, {setting, {}, "the instance count of group", name}, visit);
  }
  for (const auto& [name, output] : plan.outputs)
    visit(output.value, {ordinary, {}, "output", name});
  for (const auto& [name, capability] : plan.capabilities) {
    visit(capability.value, {ordinary, {}, "capability", name});
  }
  for (const auto& [key, values] : plan.labels) {
    for (const Value& value : values) visit(value, {setting, {}, "label", key});
  }
  visit_each(plan.policies, {setting, {}, "policy"}, visit);
  visit_each(plan.resource_tags, {setting, {}, "resource tag"}, visit);
  visit_each(plan.deployment_settings, {setting, {}, "deployment setting"}, visit);
}

void change_each_value(Plan& plan, const std::function<void(Value&, const Site&)>& change) {
  for_each_value(plan, [&](const Value& value, const Site& site) {
    change(const_cast<Value&>(value), site);  // It is a part of `plan`, which is not const.
  });
}

Strings named_in_calls(const Plan& plan, std::string_view function) {
  OrderedMap<bool> names;
  const std::function<void(const Call&)> note = [&](const Call& call) {
    if (call.name == function && call.subject().is_string()) {
      names.set(call.subject().as_string(), true);
    }
  };
  for_each_value(plan, [&](const Value& value, const Site&) { for_each_call(value, note); });
  return names.keys();
}

}  // namespace tutti
