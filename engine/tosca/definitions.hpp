#pragma once

#include <string_view>

#include "engine/tosca/catalog.hpp"

// Properties, attributes and parameters: how they are defined, refined and assigned.

namespace tutti::tosca {

/// The last two are parameters, which need no type.
enum class Role { property, attribute, input, output };

/// Whether `written` is a definition, where a bare value could stand too.
[[nodiscard]] bool is_definition(const Item& written, const Context& context);

/// Adds one definition, or refines the one of its name.
void define(Definitions& definitions, const Item& written, Role role, const Context& context);

/// Adds a parameter that cannot be a bare value.
void define_in_full(Definitions& definitions, const Item& written, Role role,
                    const Context& context);

/// The `properties` and `attributes` of a type.
void define_features(Features& features, const Item& written, const Context& context);

/// Gives a definition a template's value, unless its own is fixed.
void assign(Definition& definition, const Item& written, Role role, const Context& context);

/// The `properties` and `attributes` of a template.
void assign_features(Features& features, const Item& written, const Context& context);

/// The names of the properties that are required and have no value, quoted, for a message that
/// begins "... lacks the required ". Empty if there is none.
[[nodiscard]] std::string missing_properties(const Features& features);

/// Judges the clauses that compare a property with its neighbours.
void check_across_properties(const Definitions& properties, const Context& context);

[[nodiscard]] Map values_of(const Definitions& definitions);

[[nodiscard]] Parameters to_parameters(const Definitions& definitions, const Plan& plan);

/// Of those whose values hold calls, and so are judged later.
[[nodiscard]] Parameters declarations_of(const Definitions& definitions, const Plan& plan);

}  // namespace tutti::tosca
