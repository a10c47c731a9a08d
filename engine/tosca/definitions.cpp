#include "engine/tosca/definitions.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/model/tosca.hpp"
#include "engine/tosca/schemas.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

using Origin = Definition::Origin;

std::string subject_of(Role role, const Item& written) {
  const char* noun = role == Role::property    ? "property"
                     : role == Role::attribute ? "attribute"
                     : role == Role::output    ? "output"
                                               : "input";
  return fmt::format("{} '{}'", noun, written.name());
}

bool has_definition_keys(const Item& written) {
  return has_only_keys(written, {"type", "description", "metadata", "required", "default", "value",
                                 "status", "constraints", "validation", "key_schema",
                                 "entry_schema", "external-schema", "mapping"});
}

void give(Definition& definition, const Item& value, Origin origin, const std::string& subject,
          const Context& context) {
  // In 1.x a null is as good as no value.
  if (!value.is_written() || (!value && !is_2(value))) return;
  Value read = read_value(value, definition.schema, subject, context);
  if (definition.origin == Origin::fixed) {
    if (read != definition.value)
      value.error(fmt::format("{} has a fixed value", subject), {},
                  {definition.value_at.note("it is fixed here")});
    return;
  }
  definition.origin = origin;
  definition.value = std::move(read);
  definition.value_at = value;
}

void refine(Definition& definition, const Item& written, Role role, bool inherited,
            const Context& context) {
  check_keys(written, {"type", "required", "default", "value", "key_schema", "entry_schema"},
             {"constraints", "status", "external-schema"}, {"validation", "mapping"});
  const bool typed = inherited || role >= Role::input || written.required("type");
  if (typed) refine_schema(definition.schema, written, context);
  if (const std::optional<bool> required = read_flag(written["required"])) {
    if (inherited && definition.required && !*required && is_2(written))
      written["required"].error("what is inherited as required cannot be made optional");
    definition.required = *required;
  }
  const std::string subject = subject_of(role, written);
  if (definition.origin == Origin::by_default && context.has_data_types) {
    // An inherited default that no longer fits leaves the value to each template.
    Value kept = definition.value;
    if (!check_schema(kept, definition.schema, context.plan, subject).empty()) {
      definition.origin = Origin::none;
      definition.value = {};
    }
  }
  give(definition, written["default"], Origin::by_default, subject, context);
  give(definition, written["value"], is_2(written) ? Origin::fixed : Origin::by_default, subject,
       context);
}

bool reads_property(const Value& clause) {
  bool reads = false;
  for_each_call(clause,
                [&](const Call& call) { reads = reads || call.name == "tosca.get_property"; });
  return reads;
}

/// The clause with `value` in the place of each `$value`.
Value with_value(Value clause, const Value& value) {
  if (clause == tosca_call("value")) return value;
  if (clause.is_list()) {
    for (Value& item : clause.as_list()) item = with_value(std::move(item), value);
  } else if (clause.is_map()) {
    for (auto& entry : clause.as_map()) entry.second = with_value(std::move(entry.second), value);
  }
  return clause;
}

/// 1.x may wrap an attribute's value, to give it a description.
Item attribute_value(const Item& written, const Definition& definition, const Context& context) {
  if (is_2(written) || !written["value"].is_written() ||
      !has_only_keys(written, {"description", "value"}))
    return written;
  const Shape shape{definition.schema, context.plan};
  const bool is_data = shape.fields != nullptr ? shape.fields->contains("value")
                                               : shape.base == "map" && !written["value"].is_map();
  return is_data ? written : written["value"];
}

Parameter to_parameter(const Definition& definition, const Plan& plan) {
  const std::string_view base = Shape{definition.schema, plan}.base;
  return {.type = is_among(base, {"string", "integer", "float", "boolean", "list"})
                      ? std::string{base}
                      : definition.schema.type,
          .default_value = definition.has_value() ? std::optional{definition.value} : std::nullopt,
          .required = definition.required,
          .description = description_of(definition.written),
          .schema = definition.schema};
}

}  // namespace

bool is_definition(const Item& written, const Context& context) {
  if (!has_definition_keys(written) || written.node()->entries.empty()) return false;
  const Item type = written["type"];
  if (!type.is_string()) return !type;
  const std::string& name = type.node()->scalar.as_string();
  return written["default"].is_written() || written["required"].is_written() ||
         is_built_in_tosca_type(name) || context.catalog.lookup(Kind::data, name, type) != nullptr;
}

void define(Definitions& definitions, const Item& written, Role role, const Context& context) {
  const std::string name = key_of(written);
  const bool inherited = definitions.contains(name);
  Definition& definition = definitions[name];
  definition.written = written;
  const Shape shape{definition.schema, context.plan};
  const bool takes_map = shape.fields != nullptr || shape.base == "map";
  const bool spelt_out =
      written.is_map() && (takes_map ? is_definition(written, context)
                                     : written["type"].is_string() || has_definition_keys(written));
  if (spelt_out || (!inherited && role < Role::input)) {
    if (written.expect(Value::Kind::map)) refine(definition, written, role, inherited, context);
    return;
  }
  if (!inherited && written && version_of(written) < v1_3 && !as_written_call(written))
    written.tolerate("value for a definition",
                     fmt::format("{} needs a definition, and its value is read as the default",
                                 subject_of(role, written)));
  if (written)
    give(definition, written,
         is_2(written) && role != Role::attribute ? Origin::fixed : Origin::by_default,
         subject_of(role, written), context);
}

void define_in_full(Definitions& definitions, const Item& written, Role role,
                    const Context& context) {
  refine(definitions.set(key_of(written), {.written = written}), written, role, false, context);
}

void define_features(Features& features, const Item& written, const Context& context) {
  const auto define_all = [&](Definitions& definitions, const Item& section, Role role) {
    for (const Item& item : section.members()) {
      // It may refine what an unknown parent defines.
      if (!features.complete && !definitions.contains(key_of(item)))
        definitions.set(key_of(item), {.required = false});
      define(definitions, item, role, context);
    }
  };
  define_all(features.properties, written["properties"], Role::property);
  define_all(features.attributes, written["attributes"], Role::attribute);
}

void assign(Definition& definition, const Item& written, Role role, const Context& context) {
  give(definition, written, Origin::assigned, subject_of(role, written), context);
}

void assign_features(Features& features, const Item& written, const Context& context) {
  for (const Item& item : written["properties"].members()) {
    if (Definition* property = features.properties.find(key_of(item))) {
      assign(*property, item, Role::property, context);
    } else if (features.complete) {
      item.key().unknown("property", item.name(), features.properties);
    }
  }
  for (const Item& item : written["attributes"].members()) {
    const std::string name = key_of(item);
    // Every property is an attribute too.
    if (const Definition* property = features.properties.find(name);
        property != nullptr && !features.attributes.contains(name))
      features.attributes.set(name, {.schema = property->schema, .written = property->written});
    if (Definition* attribute = features.attributes.find(name)) {
      give(*attribute, attribute_value(item, *attribute, context), Origin::assigned,
           subject_of(Role::attribute, item), context);
    } else if (features.complete) {
      item.key().unknown("attribute", item.name(), features.attributes);
    }
  }
}

std::string missing_properties(const Features& features) {
  Strings names;
  for (const auto& [name, property] : features.properties) {
    if (property.required && !property.has_value()) names.push_back(name);
  }
  if (names.empty()) return {};
  return fmt::format("{} '{}'", names.size() == 1 ? "property" : "properties", join(names, "', '"));
}

void check_across_properties(const Definitions& properties, const Context& context) {
  for (const auto& [name, property] : properties) {
    if (!property.has_value() || contains_call(property.value)) continue;

    bool compares = false;
    const CallReader read = [&](const Call& call) -> std::optional<Value> {
      const List& path = call.arguments.as_list();

      if (call.name != "tosca.get_property" || path.size() != 2 || path[0] != "SELF" ||
          !path[1].is_string())
        return std::nullopt;
      const Definition& other = properties.get(path[1].as_string());
      compares = other.has_value() && !contains_call(other.value);
      return compares ? std::optional{other.value} : std::nullopt;
    };
    for (const Value& clause : property.schema.validations) {
      if (!reads_property(clause)) continue;
      property.value_at.grow_plan(yaml::weight_of(clause) * yaml::weight_of(property.value));
      try {
        compares = false;
        if (judge_clause(with_value(clause, property.value), context.plan, read) == false &&
            compares)
          property.value_at.error(
              fmt::format("property '{}' fails its validation against another property", name), {},
              {property.written.note("it is defined here")});
      } catch (const Error& error) {
        if (compares)
          property.value_at.error(
              fmt::format("the validation of property '{}' fails: {}", name, error.what()));
      }
    }
  }
}

Map values_of(const Definitions& definitions) {
  Map values;
  values.reserve(definitions.size());
  for (const auto& [name, definition] : definitions) values.set(name, definition.value);
  return values;
}

Parameters to_parameters(const Definitions& definitions, const Plan& plan) {
  Parameters parameters;
  for (const auto& [name, definition] : definitions)
    parameters.set(name, to_parameter(definition, plan));
  return parameters;
}

Parameters declarations_of(const Definitions& definitions, const Plan& plan) {
  Parameters declarations;
  for (const auto& [name, definition] : definitions) {
    if (contains_call(definition.value))
      declarations.set(
          name, to_parameter({.schema = definition.schema, .required = definition.required}, plan));
  }
  return declarations;
}

}  // namespace tutti::tosca
