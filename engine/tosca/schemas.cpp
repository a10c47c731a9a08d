#include "engine/tosca/schemas.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/model/tosca.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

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

}  // namespace tutti::tosca
