#include "engine/tosca/interfaces.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/tosca/artifacts.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/schemas.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// The same grammar stands in three places, each of which may do less than the one before.
enum class Level { interface_type, entity_type, assignment };

void read_inputs(Definitions& inputs, const Item& written, Level level, const Context& context) {
  const Item type = written["type"];
  if (level != Level::assignment && !is_2(written) && has_only_keys(written, {"type"}) &&
      type.is_string() && is_built_in_tosca_type(type.node()->scalar.as_string()))
    return written.tolerate(
        "typed inputs", "'inputs' is given a type in place of parameters, and is read as empty");
  for (const Item& item : written.members()) {
    if (level != Level::assignment) {
      define(inputs, item, Role::input, context);
    } else if (!is_2(item) && (item["type"] || item["default"] || has_only_keys(item, {"value"})) &&
               is_definition(item, context)) {
      define(inputs, item, Role::input, context);
      if (item["value"] || item["default"])
        inputs[key_of(item)].origin = Definition::Origin::assigned;
    } else {
      assign(inputs[key_of(item)], item, Role::input, context);
    }
  }
}

void read_outputs(OrderedMap<Item>& outputs, const Item& written, const Context& context) {
  for (const Item& item : written.members()) {
    Item path = item;
    if (item.is_map()) {
      check_keys(item, {"type", "required", "default", "mapping", "key_schema", "entry_schema"},
                 {"constraints", "status", "value"}, {"validation"});
      ValueSchema schema;
      refine_schema(schema, item, context);
      path = item[item["value"].is_list() ? "value" : "mapping"];
    }
    if (path.items().size() >= 2) {
      outputs.set(std::string{item.name()}, path);
    } else if (path.is_list()) {
      path.error("an output is mapped to an attribute, such as [SELF, address]");
    }
  }
}

void read_operation(OperationDefinition& operation, const Item& written, Level level,
                    const Context& context) {
  const bool spelt_out = written.is_map() && !written["primary"] && !written["file"];
  if (spelt_out) {
    check_keys(written, {"implementation", "inputs", "outputs"});
    read_inputs(operation.inputs, written["inputs"], level, context);
    read_outputs(operation.outputs, written["outputs"], context);
  }
  const Item implementation = spelt_out ? written["implementation"] : written;
  if (!implementation) return;
  if (level == Level::interface_type)
    bend(implementation, "implemented interface type",
         "an interface type cannot have implementations",
         "give it in a node type or a relationship type");
  operation.implementation = read_implementation(implementation, context);
}

void read_operations(OrderedMap<OperationDefinition>& operations, const std::vector<Item>& written,
                     const Interface& interface, Level level, const Context& context) {
  for (const Item& item : written) {
    if (level != Level::interface_type && !operations.contains(item.name()) &&
        interface.type != nullptr && interface.type->features.complete) {
      if (level == Level::assignment || is_2(item)) {
        item.key().unknown("operation", item.name(), operations);
      } else {
        item.key().tolerate("added operation",
                            fmt::format("'{}' is no operation of '{}', and is added to it here",
                                        item.name(), interface.type->name),
                            did_you_mean(item.name(), operations.keys()));
      }
    }
    read_operation(operations[item.name()], item, level, context);
  }
}

void read_interface(Interface& interface, const Item& written, Level level,
                    const Context& context) {
  const bool is_type = level == Level::interface_type;
  std::vector<Item> operations = written["operations"].members();
  if (is_2(written) && is_type) {
    check_keys(written, {"derived_from", "version", "inputs", "operations", "notifications"});
  } else if (is_2(written)) {
    check_keys(written, {"type", "inputs", "operations", "notifications"});
  } else {
    for (const Item& item : written.members()) {
      const bool keyname =
          is_among(item.name(),
                   {"description", "metadata", "inputs", "operations", "notifications"}) ||
          (is_type ? is_among(item.name(), {"derived_from", "version"}) : item.name() == "type");
      if (!keyname) operations.push_back(item);
    }
  }
  read_inputs(interface.inputs, written["inputs"], level, context);
  read_operations(interface.operations, operations, interface, level, context);
  read_operations(interface.notifications, written["notifications"].members(), interface, level,
                  context);
}

template <typename T>
void add_absent(OrderedMap<T>& own, const OrderedMap<T>& more) {
  for (const auto& [name, value] : more) {
    if (!own.contains(name)) own.set(name, value);
  }
}

void set_type(Interface& interface, const Type* type, const Item& written) {
  if (type == nullptr || type == interface.type) return;
  if (interface.type != nullptr && !type->is_a(*interface.type)) {
    if (interface.type->is_a(*type) && !is_2(written)) return;
    bend(written, "replaced interface",
         fmt::format("'{}' does not derive from the inherited type '{}'", type->name,
                     interface.type->name));
  }
  written.grow_plan(type->weight);
  interface.type = type;
  add_absent(interface.inputs, type->interface.inputs);
  add_absent(interface.notifications, type->interface.notifications);
  add_absent(interface.operations, type->interface.operations);
  for (const auto& [name, operation] : type->interface.operations)
    add_absent(interface.operations.at(name).inputs, operation.inputs);
}

Operation to_operation(const Interface& interface, const OperationDefinition& definition,
                       const Artifacts& artifacts, const Context& context) {
  const Implementation& implementation = definition.implementation;
  Operation operation{.timeout = implementation.timeout, .host = implementation.host};
  for (const auto& [name, input] : inputs_of(interface, definition)) {
    if (input.has_value()) operation.inputs.set(name, input.value);
  }
  for (const auto& [name, path] : definition.outputs)
    operation.outputs.set(name, read_value(path, context).as_list());

  const ArtifactDefinition& primary = implementation.artifacts.front();
  if (is_task(primary.text) && !artifacts.contains(primary.text)) {
    operation.task = primary.text;
    if (context.options.has_executor && !context.options.has_executor(primary.text))
      primary.file.warn(fmt::format("no executor serves '{}'", primary.text),
                        "a workflow that needs this operation will be refused");
    return operation;
  }
  for (const ArtifactDefinition& written : implementation.artifacts) {
    const ArtifactDefinition* named = artifacts.find(written.text);
    operation.artifacts.push_back(use_artifact(named != nullptr ? *named : written, context));
  }
  return operation;
}

/// "Standard", "Configure" or empty.
std::string role_named(std::string_view name) {
  const std::string word = ascii_lower(last_part(name));
  return word == "standard" ? "Standard" : word == "configure" ? "Configure" : "";
}

/// The same by its type, or else by its name.
std::string lifecycle_role(std::string_view name, const Interface& interface) {
  for (const std::string& type :
       interface.type != nullptr ? interface.type->hierarchy() : Strings{}) {
    if (std::string role = role_named(type); !role.empty()) return role;
  }
  return role_named(name);
}

bool is_implemented(const Interface& interface) {
  return std::any_of(
      interface.operations.begin(), interface.operations.end(),
      [](const auto& entry) { return !entry.second.implementation.artifacts.empty(); });
}

}  // namespace

void read_interface_type(Type& type, const Context& context) {
  if (type.parent != nullptr) type.interface = type.parent->interface;
  read_interface(type.interface, type.written, Level::interface_type, context);
}

void define_interfaces(Features& features, const Item& written, const Context& context) {
  for (const Item& item : written["interfaces"].members()) {
    const Item named = item.is_string() ? item : item["type"];
    const std::optional<std::string> inherited =
        named && !features.interfaces->contains(item.name()) && !contains(item.name(), ".")
            ? std::nullopt
            : find_interface(*features.interfaces, item.name(), item, context);
    Interface& interface = features.interfaces.edit()[inherited.value_or(std::string{item.name()})];
    set_type(interface, context.catalog.find(Kind::interface, named), named);
    if (!inherited && !named && features.complete) {
      set_type(interface,
               is_2(item) ? nullptr : context.catalog.lookup(Kind::interface, item.name(), item),
               item);
      if (interface.type == nullptr)
        bend(item.key(), "untyped interface",
             fmt::format("interface '{}' is not inherited, and has no 'type'", item.name()),
             did_you_mean(item.name(), features.interfaces->keys()));
    }
    if (!item.is_string()) read_interface(interface, item, Level::entity_type, context);
  }
}

void assign_interfaces(Features& features, const Item& written, const Context& context) {
  for (const Item& item : written["interfaces"].members()) {
    std::optional<std::string> name =
        find_interface(*features.interfaces, item.name(), item, context);
    if (!name && item["type"]) {
      bend(item.key(), "interface of a template",
           fmt::format("interface '{}' is not defined by the type", item.name()));
      name = item.name();
    }
    if (name) {
      Interface& interface = features.interfaces.edit()[*name];
      set_type(interface, context.catalog.find(Kind::interface, item["type"]), item["type"]);
      read_interface(interface, item, Level::assignment, context);
    } else if (features.complete) {
      item.key().unknown("interface", item.name(), *features.interfaces);
    }
  }
}

std::optional<std::string> find_interface(const Interfaces& interfaces, std::string_view name,
                                          const Item& place, const Context& context) {
  if (interfaces.contains(name)) return std::string{name};
  if (is_2(place)) return std::nullopt;
  const Type* type = context.catalog.lookup(Kind::interface, name, place);
  for (const auto& [key, interface] : interfaces) {
    if (ascii_lower(key) == ascii_lower(name) ||
        (type != nullptr && interface.type != nullptr && interface.type->is_a(*type)))
      return key;
  }
  return std::nullopt;
}

std::string plan_name_of(const std::string& name, const Interfaces& interfaces) {
  std::string role = lifecycle_role(name, interfaces.get(name));
  if (role.empty()) return name;
  if (role_named(name) == role) return role;
  bool is_earlier = true;
  for (const auto& [key, other] : interfaces) {
    is_earlier = is_earlier && key != name;
    const bool prevails =
        role_named(key) == role || (is_earlier && lifecycle_role(key, other) == role);
    if (prevails && is_implemented(other)) return name;
  }
  return role;
}

Definitions inputs_of(const Interface& interface, const OperationDefinition& operation) {
  Definitions inputs = interface.inputs;
  for (const auto& [name, input] : operation.inputs) {
    if (input.origin >= inputs.get(name).origin) inputs.set(name, input);
  }
  return inputs;
}

Operations to_operations(const Interfaces& interfaces, const Artifacts& artifacts,
                         const Context& context) {
  Operations operations;
  for (const auto& [name, interface] : interfaces) {
    for (const auto& [operation, definition] : interface.operations) {
      if (definition.implementation.artifacts.empty()) continue;
      const Operation& added =
          operations.set(plan_name_of(name, interfaces) + "." + operation,
                         to_operation(interface, definition, artifacts, context));
      for (const auto& entry : added.inputs)
        definition.implementation.artifacts.front().file.grow_plan(yaml::weight_of(entry.second));
    }
  }
  return operations;
}

}  // namespace tutti::tosca
