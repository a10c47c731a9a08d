#include "engine/tosca/definitions.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/model/tosca.hpp"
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

/// A key of Plan::value_types, or a built-in type. Empty after an error.
std::string read_type_name(const Item& written, const Context& context) {
  std::string name = written.text().value_or("");
  if (name.empty() || (name == "any" && !is_2(written))) return {};
  if (!is_built_in_tosca_type(name) ||
      context.catalog.lookup(Kind::data, name, written) != nullptr) {
    const Type* type = context.catalog.find(Kind::data, written);
    return type != nullptr && type->features.complete ? type->name : "";
  }
  if (name == "scalar") {
    written.error("the type 'scalar' is abstract", "derive a data type with 'units' from it");
    return {};
  }
  if (is_2(written) && (name == "range" || name.starts_with("scalar-unit.")))
    written.tolerate("type of 1.x",
                     fmt::format("TOSCA 2.0 has no type '{}', so that of 1.3 is used", name));
  return name;
}

bool narrows(const Item& written, const std::string& type, const std::string& inherited,
             const Context& context) {
  if (type == inherited || type.empty() || inherited.empty() || !context.has_data_types)
    return true;
  const Type* named = context.catalog.lookup(Kind::data, written.text().value_or(""), written);
  return named != nullptr &&
         (named->data.base.type == inherited || contains(named->hierarchy(), inherited));
}

/// Whether each is a regular expression, even if it uses what cannot be matched in linear time.
bool has_sound_patterns(const Value& clause) {
  bool sound = true;
  for_each_call(clause, [&](const Call& call) {
    if (!is_among(call.name, {"tosca.matches", "tosca.pattern"}) ||
        call.arguments.as_list().empty())
      return;
    const Value& pattern = call.arguments.as_list().back();
    sound = sound && (!pattern.is_string() || is_regex(pattern.as_string()));
  });
  return sound;
}

void add_clause(ValueSchema& schema, Value clause, const Item& written, const Context& context) {
  if (clause.is_null()) return;
  if (context.has_data_types && !written.unit().bundled()) {
    ValueSchema alone = schema;
    alone.validations = {clause};
    const Problems problems = check_validations(alone, context.plan);
    for (const Problem& problem : problems) {
      if (problem.message.starts_with("bad pattern") && has_sound_patterns(clause)) {
        written.tolerate(problem.message, "this pattern is not enforced",
                         problem.message.substr(problem.message.find(':') + 2));
      } else {
        written.tell(problem);
      }
    }
    if (!problems.empty()) return;
  }
  schema.validations.push_back(std::move(clause));
}

void refine_part(std::vector<ValueSchema>& part, const ValueSchema* inherited, const Item& written,
                 const Context& context) {
  ValueSchema schema = inherited != nullptr ? *inherited : ValueSchema{};
  read_schema(schema, written, context);
  part = {std::move(schema)};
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

}  // namespace

void refine_schema(ValueSchema& schema, const Item& written, const Context& context) {
  if (const Item type = written.is_map() ? written["type"] : written) {
    const std::string name = read_type_name(type, context);
    if (!narrows(type, name, schema.type, context)) {
      bend(type, "replaced type",
           fmt::format("'{}' does not derive from the inherited type '{}'", name, schema.type));
      schema = {};
    }
    schema.type = name;
  }
  if (written.is_map()) refine_clauses_and_parts(schema, written, context);
}

void refine_clauses_and_parts(ValueSchema& schema, const Item& written, const Context& context) {
  const ValueSchema before = schema;
  const Shape shape{before, context.plan};
  const bool known = context.has_data_types && !schema.type.empty();
  if (const Item key = written["key_schema"]) {
    if (known && shape.base != "map")
      bend(key.key(), "stray schema", "only a map has a 'key_schema'");
    refine_part(schema.key, shape.key, key, context);
    const std::string_view key_type = Shape{schema.key.front(), context.plan}.base;
    if (context.has_data_types &&
        is_among(key_type, {"integer", "float", "boolean", "list", "map"})) {
      bend(key, "key type", "the keys of a map must be of a type that derives from string");
      schema.key.clear();
    }
  }
  if (const Item entry = written["entry_schema"]) {
    if (known && shape.base != "map" && shape.base != "list") {
      bend(entry.key(), "stray schema", "only a list or a map has an 'entry_schema'");
    } else {
      refine_part(schema.entry, shape.entry, entry, context);
    }
  }
  if (is_2(written))
    return add_clause(schema, read_clause(written["validation"], context), written["validation"],
                      context);
  for (const Item& constraint : named_items(written["constraints"]))
    add_clause(schema, read_constraint(constraint, schema, tosca_call("value"), context),
               constraint, context);
}

void read_schema(ValueSchema& schema, const Item& written, const Context& context) {
  if (written.is_map()) {
    check_keys(written, {"type", "key_schema", "entry_schema"},
               {"constraints", "required", "default"}, {"validation"});
    if (schema.type.empty() && !written.required("type")) return;
  }
  refine_schema(schema, written, context);
}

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
  for (const auto& [name, definition] : definitions) values.set(name, definition.value);
  return values;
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
