#pragma once

#include "engine/tosca/catalog.hpp"

// Filters and conditions, in either generation's grammar, as one call that is true or false.

namespace tutti::tosca {

/// `path` leads from SELF to the node that is judged, which is of `judged` if that is known. Null
/// for no filter.
[[nodiscard]] Value read_node_filter(const Item& written, const List& path, const Type* judged,
                                     const Context& context);

/// Whether a node of `type` has all the properties and capabilities that a 1.x filter asks about.
[[nodiscard]] bool can_pass(const Item& filter, const Type& type, const Context& context);

/// A step's filter, a precondition or a trigger's condition; in 1.x it is about SELF's attributes.
[[nodiscard]] Value read_condition(const Item& written, const Context& context);

/// The entries of a 1.x condition whose keys are attributes. None for 2.0.
[[nodiscard]] std::vector<Item> attributes_tested(const Item& condition);

}  // namespace tutti::tosca
