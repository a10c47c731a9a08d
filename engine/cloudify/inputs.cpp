#include "engine/cloudify/inputs.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/constraints.hpp"

namespace tutti::cloudify {
namespace {

void read_item_type(const Item& written, Property& property) {
  const std::string name = written.since(4).text().value_or("");
  if (name.empty() || property.faulty) return;
  if (property.declared.type != "list") {
    written.key().error("'item_type' is for the type list only");
  } else if (!contains(built_in_types(), name)) {
    written.error(fmt::format("'item_type' must be a built-in type, not '{}'", name),
                  did_you_mean(name, built_in_types()));
  } else {
    property.declared.item_type = name;
  }
}

void read_display(const Item& written, Property& property) {
  Parameter& declared = property.declared;
  declared.display_label = written["display_label"].since(3).text().value_or("");
  declared.hidden = written["hidden"].since(3).flag().value_or(false);
  if (declared.hidden && declared.required && !written["default"].is_written()) {
    written["hidden"].key().error(
        fmt::format("input '{}' is hidden and required, so it needs a default", written.name()));
  }
  const Item display = written["display"];
  if (!display || !display.expect_keys({"rows"})) return;
  display["rows"].expect(Value::Kind::integer);
  if (declared.type != "textarea" && !property.faulty)
    display.error("'display' is for the type textarea only");
  declared.display = display.map();
}

std::optional<Constraint> read_constraint(const Item& written) {
  if (!written.expect(Value::Kind::map)) return std::nullopt;
  std::optional<Constraint> constraint;
  for (const Item& member : written.members()) {
    if (member.name() == "error_message") continue;
    if (constraint) {
      member.key().error("a constraint holds one operator",
                         "give each an item of its own in the list");
      return std::nullopt;
    }
    constraint = Constraint{std::string{member.name()}, member.value(),
                            written["error_message"].since(5).text().value_or("")};
  }
  if (!constraint) written.error("this constraint has no operator");
  return constraint;
}

void read_constraints(const Item& written, Property& property) {
  const std::vector<Item> items = written.items();
  std::vector<Constraint>& constraints = property.declared.constraints;
  for (const Item& item : items) {
    if (auto constraint = read_constraint(item)) constraints.push_back(std::move(*constraint));
  }
  if (constraints.size() != items.size() || property.faulty) return;
  written.tell_all(check_constraints(property.declared));
}

}  // namespace

Property read_parameter(const Item& written, const DataTypes& data_types) {
  const bool well_formed = !written || written.is_map();
  if (well_formed) {
    written.expect_keys({"type", "default", "required", "description", "item_type", "constraints",
                         "display_label", "hidden", "display"});
  } else {
    written.error(
        fmt::format("'{}' must be a declaration, not {}", written.name(), describe(written.kind())),
        "to give it a value, write {default: VALUE}");
  }
  Property property = data_types.read_declaration(written);
  read_item_type(written["item_type"], property);
  read_display(written, property);
  read_constraints(written["constraints"], property);
  const std::size_t errors = written.report().error_count();
  if (const Item value = written["default"]; value.is_written()) {
    property.declared.default_value =
        value ? conform_default(property, nullptr, Gaps::refused) : Value{};
  }
  if (!well_formed || written.report().error_count() > errors) property.faulty = true;
  return property;
}

Parameters read_inputs(const Section& section, const DataTypes& data_types,
                       const OrderedMap<Parameters>& fields, Calls& calls) {
  Parameters inputs;
  for (const auto& [name, written] : section) {
    Property input = read_parameter(written, data_types);
    std::optional<Value>& value = input.declared.default_value;
    if (value && value->is_null()) value.reset();
    if (value && !input.faulty && (input.fields == nullptr || input.fields->complete)) {
      written["default"].tell_all(check_value(*value, input.declared, fields,
                                              fmt::format("the default of input '{}'", name)));
    }
    if (value) calls.add(*value, {.kind = Place::Kind::input}, written["default"]);
    inputs.set(name, std::move(input.declared));
  }
  return inputs;
}

}  // namespace tutti::cloudify
