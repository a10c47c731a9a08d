#include "engine/cloudify/data_types.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/derivation.hpp"
#include "engine/deploy/types.hpp"
#include "engine/reading/limits.hpp"

namespace tutti::cloudify {
namespace {

Dependencies field_dependencies(const Section& section) {
  Dependencies dependencies{section.keys()};
  std::size_t position = 0;
  for (const auto& [name, type] : section) {
    type.expect_keys({"derived_from", "description", "properties", "version"});
    for (const Item& field : type["properties"].members()) {
      const std::optional<std::string> field_type = field["type"].reference();
      if (const auto needed = field_type ? section.position_of(*field_type) : std::nullopt) {
        dependencies.add(position, *needed, "has a field of type", field["type"]);
      }
    }
    ++position;
  }
  return dependencies;
}

/// The built-in type that other languages call `name`, if any.
std::string built_in_type_for(std::string_view name) {
  static const OrderedMap<std::string> synonyms{
      {"int", "integer"},  {"str", "string"},     {"text", "string"}, {"bool", "boolean"},
      {"number", "float"}, {"double", "float"},   {"array", "list"},  {"map", "dict"},
      {"object", "dict"},  {"dictionary", "dict"}};
  return synonyms.get(ascii_lower(name));
}

}  // namespace

const Strings& built_in_types() {
  static const Strings names = [] {
    Strings all{"string", "textarea", "integer", "float", "boolean", "list", "dict", "regex"};
    all.insert(all.end(), manager_types().begin(), manager_types().end());
    return all;
  }();
  return names;
}

DataTypes::DataTypes(const Section& section) {
  for (const std::string& name : built_in_types()) type_names_.set(name, true);
  for (const auto& [name, written] : section) {
    if (type_names_.contains(name))
      written.error(fmt::format("'{}' is a built-in type, and cannot be redefined", name));
    type_names_.set(name, true);
    types_.set(name, {});
  }
  for (const Derivation& derivation :
       derivation_order(section, "data type", field_dependencies(section))) {
    const auto& [name, written] = section.entry(derivation.type);
    written["description"].expect(Value::Kind::string);
    written["version"].expect(Value::Kind::string);
    Schema schema = read_schema(written["properties"],
                                derivation.parent ? types_.entry(*derivation.parent).second.schema
                                                  : Schema{.complete = derivation.complete});
    const std::size_t depth = depth_of(schema, written);
    types_.at(name) = {std::move(schema), depth};
  }
}

std::size_t DataTypes::depth_of(const Schema& schema, const Item& written) const {
  std::size_t deepest = 0;
  for (const auto& [name, field] : schema.properties) {
    if (field->fields != nullptr)
      deepest = std::max(deepest, types_.at(field->declared.type).depth);
  }
  if (deepest < reading::max_depth) return deepest + 1;
  written.give_up(
      fmt::format("data types are nested deeper than the limit of {} levels", reading::max_depth));
}

Schema DataTypes::read_schema(const Item& written, Schema parent) {
  Schema schema = std::move(parent);
  written.grow_plan(schema.properties.size());
  if (!written.expect(Value::Kind::map)) schema.complete = false;
  for (const Item& member : written.members()) {
    const Property*& property = schema.properties[member.name()];
    property = &read_property(member, property);
  }
  return schema;
}

const Property& DataTypes::read_property(const Item& written, const Property* replaced) {
  const bool well_formed = written.expect_keys({"type", "default", "required", "description"});
  Property property = read_declaration(written);
  if (written["default"].is_written() || property.fields != nullptr) {
    const bool refines = replaced != nullptr && property.fields == replaced->fields &&
                         replaced->declared.default_value;
    const std::size_t errors = written.report().error_count();
    property.declared.default_value = conform_default(
        property, refines ? &*replaced->declared.default_value : nullptr, Gaps::allowed);
    if (written.report().error_count() > errors) property.faulty = true;
  }
  if (!well_formed) property.faulty = true;
  return properties_.emplace_back(std::move(property));
}

Property DataTypes::read_declaration(const Item& written) const {
  Property property{.where = written};
  property.declared.required = written["required"].since(2).flag().value_or(true);
  property.declared.description = written["description"].text().value_or("");
  read_type(written["type"], property);
  return property;
}

void DataTypes::read_type(const Item& written, Property& property) const {
  const std::string name = written.text().value_or("");
  if (name.empty()) return;
  if (contains(built_in_types(), name)) {
    if (is_manager_type(name))
      written.since(name == "operation_name" ? 5 : 4, fmt::format("the type '{}'", name));
    property.declared.type = name;
    return;
  }
  const std::string qualified = written.unit().qualify(name);
  const DataType* type = types_.find(qualified);
  if (type == nullptr) {
    const std::string meant = built_in_type_for(name);
    if (meant.empty() || written.report().lacks_definitions) {
      written.unknown("type", qualified, type_names_);
    } else {
      written.error(fmt::format("unknown type '{}'", name),
                    fmt::format("did you mean '{}'?", meant));
    }
  }
  // One that is not read yet is in a cycle.
  property.faulty = type == nullptr || type->depth == 0;
  if (property.faulty) return;
  property.declared.type = qualified;
  property.fields = &type->schema;
}

OrderedMap<Parameters> DataTypes::to_parameters() const {
  OrderedMap<Parameters> all;
  for (const auto& [name, type] : types_) {
    Parameters& fields = all[name];
    for (const auto& [field_name, field] : type.schema.properties) {
      if (field->declared.default_value)
        field->where.grow_plan(yaml::weight_of(*field->declared.default_value));
      fields.set(field_name, field->declared);
    }
  }
  return all;
}

}  // namespace tutti::cloudify
