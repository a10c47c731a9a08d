#include "engine/cloudify/types.hpp"

#include <functional>
#include <utility>

#include "engine/cloudify/derivation.hpp"

namespace tutti::cloudify {
namespace {

/// `read_rest` is given each type with its hierarchy and properties, and its parent's interfaces.
Types read_types(const Section& section, std::string_view noun, DataTypes& data_types,
                 const std::function<void(const Item&, Type&)>& read_rest) {
  Types types;
  for (const auto& [name, written] : section) types.set(name, {});
  for (const Derivation& derivation :
       derivation_order(section, noun, Dependencies{section.keys()})) {
    const auto& [name, written] = section.entry(derivation.type);
    Type type = derivation.parent ? types.entry(*derivation.parent).second
                                  : Type{.properties = {.complete = derivation.complete},
                                         .complete = derivation.complete};
    type.hierarchy.push_back(name);
    written.grow_plan(yaml::weight_of(type.hierarchy));
    type.properties = data_types.read_schema(written["properties"], std::move(type.properties));
    read_rest(written, type);
    types.at(name) = std::move(type);
  }
  return types;
}

}  // namespace

Types read_node_types(const Section& section, DataTypes& data_types, InterfaceReader& interfaces) {
  for (const auto& [name, written] : section)
    written.expect_keys({"derived_from", "properties", "runtime_properties", "interfaces"});
  return read_types(section, "node type", data_types, [&](const Item& written, Type& type) {
    static_cast<void>(data_types.read_schema(written["runtime_properties"]));
    type.interfaces = interfaces.read_type(written["interfaces"], std::move(type.interfaces));
  });
}

Types read_relationship_types(const Section& section, DataTypes& data_types,
                              InterfaceReader& interfaces) {
  for (const auto& [name, written] : section)
    written.expect_keys({"derived_from", "properties", "source_interfaces", "target_interfaces"});
  return read_types(section, "relationship type", data_types, [&](const Item& written, Type& type) {
    type.interfaces =
        interfaces.read_type(written["source_interfaces"], std::move(type.interfaces));
    type.target_interfaces =
        interfaces.read_type(written["target_interfaces"], std::move(type.target_interfaces));
    interfaces.check_implementations(type.interfaces);
    interfaces.check_implementations(type.target_interfaces);
  });
}

}  // namespace tutti::cloudify
