#pragma once

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/placement.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/cloudify/types.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

struct Templates {
  OrderedMap<Node> nodes;  ///< One for each template, however faulty.
  Placement placement;
};

[[nodiscard]] Templates read_templates(const OrderedMap<Parts>& section, const Types& node_types,
                                       const Types& relationship_types, InterfaceReader& interfaces,
                                       Calls& calls);

}  // namespace tutti::cloudify
