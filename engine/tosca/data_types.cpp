#include "engine/tosca/data_types.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/schemas.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// Those of `key` in the type and its ancestors.
Map multipliers(const Type& type, std::string_view key, const ValueSchema& number,
                const Context& context) {
  Map all = type.parent != nullptr ? multipliers(*type.parent, key, number, context) : Map{};
  for (const Item& entry : type.written[key].entries()) {
    const Value multiplier =
        read_value(entry, number, fmt::format("the multiplier of '{}'", entry.name()), context);
    if (multiplier.is_number()) all.set(std::string{entry.name()}, multiplier);
  }
  return all;
}

Value product(const Value& left, const Value& right) {
  std::int64_t whole = 0;
  if (left.is_integer() && right.is_integer() &&
      !__builtin_mul_overflow(left.as_integer(), right.as_integer(), &whole))
    return whole;
  return left.as_number() * right.as_number();
}

void read_number_type(Type& type, const Context& context) {
  std::vector<ValueSchema>& number = type.data.base.entry;
  const Item written = type.written["data_type"];
  ValueSchema named{.type = written ? "" : "float"};
  if (written.text()) refine_schema(named, written, context);
  if (number.empty()) number = {named};
  if (!written || named.type.empty() || !context.has_data_types) return;
  if (named.type != number.front().type) {
    written.error("a derived scalar type cannot change its 'data_type'");
  } else if (!is_among(Shape{named, context.plan}.base, {"integer", "float"})) {
    written.error("'data_type' must be integer or float, or derive from one of them");
    number = {ValueSchema{.type = "float"}};
  }
}

void choose_canonical_unit(Type& type) {
  Strings ones;
  for (const auto& [unit, multiplier] : type.data.units) {
    if (multiplier.as_number() == 1) ones.push_back(unit);
  }
  std::string& canonical = type.data.canonical_unit;
  const Item written = type.written["canonical_unit"];
  if (const std::optional<std::string> named = written.text()) {
    if (!type.data.units.contains(*named)) return written.unknown("unit", *named, type.data.units);
    if (!contains(ones, *named))
      return written.error("the canonical unit must have the multiplier 1");
    if (!canonical.empty() && canonical != *named)
      return written.error("a derived scalar type cannot change its canonical unit");
    canonical = *named;
  } else if (canonical.empty() && ones.size() == 1) {
    canonical = ones.front();
  } else if (canonical.empty()) {
    type.written.error(ones.empty() ? "one unit must have the multiplier 1"
                                    : "several units have the multiplier 1",
                       ones.empty() ? "" : "name one as 'canonical_unit'");
  }
}

void read_scalar_type(Type& type, const Context& context) {
  read_number_type(type, context);
  if (type.parent == nullptr && !type.written.required("units")) return;
  const ValueSchema& number = type.data.base.entry.front();
  const Map units = multipliers(type, "units", number, context);
  Map prefixes = multipliers(type, "prefixes", number, context);
  if (prefixes.empty()) {
    prefixes.set("", 1);
  } else if (units.size() > 1) {
    return type.written["prefixes"].error("a type with 'prefixes' must have exactly one unit");
  }
  type.data.units = {};
  for (const auto& [unit, size] : units) {
    for (const auto& [prefix, factor] : prefixes)
      type.data.units.set(prefix + unit, product(size, factor));
  }
  choose_canonical_unit(type);
}

void read_data_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written, {"derived_from", "version", "properties", "key_schema", "entry_schema"},
             {"constraints", "type"},
             {"validation", "data_type", "units", "prefixes", "canonical_unit"});
  type.data = type.parent != nullptr ? type.parent->data : ValueType{};
  type.features.properties =
      type.parent != nullptr ? type.parent->features.properties : Definitions{};
  ValueSchema& base = type.data.base;
  // The 1.0 text defines its own PortDef by `type`.
  const Item named = written[written["type"] ? "type" : "derived_from"];
  if (type.parent == nullptr && named.is_string() &&
      is_built_in_tosca_type(named.node()->scalar.as_string()))
    base.type = named.node()->scalar.as_string();

  if (base.type == "scalar") {
    read_scalar_type(type, context);
  } else if (type.features.complete) {
    for (const auto* key : {"data_type", "units", "prefixes", "canonical_unit"}) {
      if (written[key] && is_2(written))
        written[key].key().error(
            fmt::format("only a type that derives from 'scalar' has '{}'", key));
    }
  }
  if (!base.type.empty() && written["properties"]) {
    written["properties"].key().error(
        fmt::format("a type that derives from '{}' cannot have properties", base.type));
  } else {
    define_features(type.features, written, context);
  }
  type.data.fields = to_parameters(type.features.properties, context.plan);

  // Its own clauses are read as a narrowing of the type itself, which knows its units and fields.
  context.plan.value_types.set(type.name, type.data);
  ValueSchema own{.type = type.name};
  refine_clauses_and_parts(own, written, context);
  if (!own.key.empty()) base.key = own.key;
  if (!own.entry.empty()) base.entry = own.entry;
  base.validations.insert(base.validations.end(), own.validations.begin(), own.validations.end());
  context.plan.value_types.set(type.name, type.data);
}

}  // namespace

void read_data_types(Context& context) {
  // Types may name one another in any order, so only a second reading can judge their values.
  for (const bool known : {false, true}) {
    context.has_data_types = known;
    for (Type* type : context.catalog.in_order(Kind::data)) {
      type->weight =
          type->written.node()->weight + (type->parent != nullptr ? type->parent->weight : 0);
      type->written.grow_plan(type->weight);
      read_data_type(*type, context);
    }
  }
}

}  // namespace tutti::tosca
