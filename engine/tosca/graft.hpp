#pragma once

#include <string>

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

[[nodiscard]] std::string inner_name(const std::string& outer, const std::string& name);

/// For each node, those that are hosted on it or may come to be. A graft so finds the ones that it
/// must move without searching the plan.
using Guests = OrderedMap<Strings>;

void add_guest(Guests& guests, const Node& node);

/// Adds the nodes of `service` to the plan to stand in for the node `outer`, and joins them to its
/// properties, attributes, requirements and capabilities. `place` is where that node is written.
void graft(Plan& plan, Guests& guests, const std::string& outer, const Service& service,
           const Item& place);

}  // namespace tutti::tosca
