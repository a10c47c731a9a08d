#pragma once

#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/interfaces.hpp"
#include "engine/cloudify/sections.hpp"

namespace tutti::cloudify {

/// A node type or a relationship type, with all that it inherits.
struct Type {
  Strings hierarchy;  ///< From the root type to this one.
  Schema properties;
  Interfaces interfaces;  ///< A relationship's are those of its source.
  Interfaces target_interfaces;

  /// False if an ancestor is unknown, so nothing can be concluded from what this lacks.
  bool complete = true;
};

using Types = OrderedMap<Type>;

[[nodiscard]] Types read_node_types(const Section& section, DataTypes& data_types,
                                    InterfaceReader& interfaces);
[[nodiscard]] Types read_relationship_types(const Section& section, DataTypes& data_types,
                                            InterfaceReader& interfaces);

}  // namespace tutti::cloudify
