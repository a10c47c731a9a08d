#include "engine/tosca/rewriting.hpp"

#include "engine/functions/call.hpp"

namespace tutti::tosca {
namespace {

void rewrite_operations(Operations& operations, const CallRewriter& rewrite) {
  for (auto& [name, operation] : operations) {
    rewrite_calls(operation.inputs, rewrite);
    for (Artifact& artifact : operation.artifacts) rewrite_calls(artifact.properties, rewrite);
  }
}

}  // namespace

void rewrite_calls(Value& value, const CallRewriter& rewrite) {
  if (value.is_list()) {
    for (Value& item : value.as_list()) rewrite_calls(item, rewrite);
  } else if (value.is_map()) {
    rewrite_calls(value.as_map(), rewrite);
    if (is_call(value)) rewrite(value);
  }
}

void rewrite_calls(Map& map, const CallRewriter& rewrite) {
  for (auto& entry : map) rewrite_calls(entry.second, rewrite);
}

void rewrite_calls(Relationship& relationship, const CallRewriter& rewrite) {
  for (Map* map : {&relationship.properties, &relationship.attributes,
                   &relationship.capability_properties, &relationship.allocation})
    rewrite_calls(*map, rewrite);
  for (Value* value : {&relationship.count, &relationship.target_index, &relationship.filter})
    rewrite_calls(*value, rewrite);
  rewrite_operations(relationship.source_operations, rewrite);
}

void rewrite_calls(Node& node, const CallRewriter& rewrite) {
  rewrite_calls(node.properties, rewrite);
  rewrite_calls(node.attributes, rewrite);
  rewrite_calls(node.count.current, rewrite);
  rewrite_operations(node.operations, rewrite);
  for (auto& [name, capability] : node.capabilities) {
    rewrite_calls(capability.properties, rewrite);
    rewrite_calls(capability.attributes, rewrite);
  }
  for (auto& [name, artifact] : node.artifacts) rewrite_calls(artifact.properties, rewrite);
  for (Relationship& relationship : node.relationships) rewrite_calls(relationship, rewrite);
  for (OpenRequirement& open : node.open_requirements) rewrite_calls(open.relationship, rewrite);
}

}  // namespace tutti::tosca
