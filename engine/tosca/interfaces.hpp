#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/tosca/catalog.hpp"

namespace tutti::tosca {

void read_interface_type(Type& type, const Context& context);

/// The `interfaces` of a type: adds to those that it inherits, and refines them.
void define_interfaces(Features& features, const Item& written, const Context& context);

/// The `interfaces` of a template.
void assign_interfaces(Features& features, const Item& written, const Context& context);

/// The key of the interface that `name` means, which may also be the name of its type.
[[nodiscard]] std::optional<std::string> find_interface(const Interfaces& interfaces,
                                                        std::string_view name, const Item& place,
                                                        const Context& context);

/// What a plan calls one of `interfaces`: "Standard" and "Configure" for the lifecycle's, whatever
/// they are called here. One that only has such a type keeps its own name if operations are
/// implemented by the type's namesake, or by an earlier one of that type.
[[nodiscard]] std::string plan_name_of(const std::string& name, const Interfaces& interfaces);

/// The interface's inputs with the operation's own.
[[nodiscard]] Definitions inputs_of(const Interface& interface,
                                    const OperationDefinition& operation);

/// Those that have an implementation. `artifacts` are the ones that it may name.
[[nodiscard]] Operations to_operations(const Interfaces& interfaces, const Artifacts& artifacts,
                                       const Context& context);

}  // namespace tutti::tosca
