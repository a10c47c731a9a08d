#include "engine/cloudify/plugins.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/types.hpp"
#include "engine/functions/check.hpp"

namespace tutti::cloudify {
namespace {

Item import_properties_of(const Unit& unit) {
  return unit.import_properties != nullptr ? Item{*unit.importer, unit.import_properties} : Item{};
}

void check_plugin(const Item& plugin, const DataTypes& data_types) {
  if (!plugin.expect_keys({"executor", "source", "install", "install_arguments", "package_name",
                           "package_version", "supported_platform", "distribution",
                           "distribution_version", "distribution_release", "properties_description",
                           "properties"})) {
    return;
  }
  static_cast<void>(plugin.required("executor").one_of(executor_names()));
  const auto check_text = [&](std::string_view key, int minor_version) {
    plugin[key].since(minor_version).expect(Value::Kind::string);
  };
  check_text("source", 0);
  check_text("install_arguments", 1);
  for (const auto* key : {"package_name", "package_version", "supported_platform", "distribution",
                          "distribution_version", "distribution_release"}) {
    check_text(key, 2);
  }
  check_text("properties_description", 5);
  if (plugin["install"].flag().value_or(true) && !plugin["source"].value().truthy() &&
      !plugin["package_name"].value().truthy()) {
    plugin.error(fmt::format("plugin '{}' has neither 'source' nor 'package_name'", plugin.name()),
                 "give one of them, or 'install: false'");
  }
  for (const Item& property : plugin["properties"].since(5).members()) {
    property.expect_keys({"type", "description", "display_label", "value"});
    property["display_label"].expect(Value::Kind::string);
    static_cast<void>(data_types.read_declaration(property));
  }
}

bool fits(const Value& value, const Value& type) {
  if (is_call(value)) return true;
  if (type == "string") return value.is_string() || value.is_integer();
  return !type.is_string() || has_type(value, type.as_string(), {});
}

}  // namespace

const Strings& executor_names() {
  static const Strings names{"central_deployment_agent", std::string{host_agent}};
  return names;
}

Map read_plugins(const Section& section, const DataTypes& data_types) {
  Map plugins;
  for (const auto& [name, written] : section) {
    check_plugin(written, data_types);
    Value& plugin = plugins.set(name, written.value());
    const Item given = import_properties_of(written.unit());
    if (!given.is_map() || !plugin["properties"].is_map()) continue;
    for (auto& [key, property] : plugin.as_map().at("properties").as_map()) {
      if (given[key] && property.is_map()) property.as_map().set("value", given[key].value());
    }
  }
  return plugins;
}

void check_import_properties(const Unit& unit) {
  const Item given = import_properties_of(unit);
  if (!given) return;
  Item{*unit.importer, unit.import}.since(5, "an import with properties");
  Map types;
  for (const Item& plugin : Item{unit, unit.root}["plugins"].members()) {
    for (const Item& property : plugin["properties"].members())
      types.set(std::string{property.name()}, property["type"].value());
  }
  for (const Item& property : given.members()) {
    const Value value = property.value();
    const Value* type = types.find(property.name());
    if (value.is_map() && !is_call(value)) {
      property.error("a plugin's property cannot be a map, unless that is a function call");
    } else if (types.empty()) {
      property.key().warn(fmt::format("'{}' is ignored: {} declares no plugin properties",
                                      property.name(), unit.location.name));
    } else if (type == nullptr) {
      property.key().error(fmt::format("unknown plugin property '{}'", property.name()),
                           did_you_mean(property.name(), types.keys()));
    } else if (!fits(value, *type)) {
      property.error(fmt::format("plugin property '{}' is of type {}, but this is {}",
                                 property.name(), type->as_string(), describe(value.kind())));
    }
  }
}

}  // namespace tutti::cloudify
