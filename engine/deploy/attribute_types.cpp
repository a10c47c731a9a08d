#include "engine/deploy/attribute_types.hpp"

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"

namespace tutti {
namespace {

/// Of what lies under `key`; null if that is not known.
const ValueSchema* part_of(const ValueSchema& schema, const std::string& key, const Plan& plan) {
  if (!schema.entry.empty()) return &schema.entry.front();
  const ValueType& type = plan.value_types.get(schema.type);
  if (!type.base.entry.empty()) return &type.base.entry.front();
  const Parameter& field = type.fields.get(key);
  return field.schema ? &*field.schema : nullptr;
}

}  // namespace

std::string attribute_key(const Strings& place) {
  return join(place, " ");
}

Value as_attribute(const Value& value, Strings path, const Node& node, const Plan& plan) {
  if (!value.is_string()) return value;
  if (path.size() > 2 && path.front() == "tosca.relationships") path.erase(path.begin() + 2);
  const ValueSchema* schema = nullptr;
  Strings place;
  for (const std::string& key : path) {
    if (schema != nullptr) {
      schema = part_of(*schema, key, plan);
      if (schema == nullptr) return value;
      continue;
    }
    place.push_back(key);
    schema = node.attribute_types.find(attribute_key(place));
  }
  return schema != nullptr ? value_from_tosca_text(value.as_string(), *schema, plan) : value;
}

}  // namespace tutti
