#pragma once

#include <string>

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

[[nodiscard]] std::string inner_name(const std::string& outer, const std::string& name);

/// Adds the nodes of `service` to the plan to stand in for the node `outer`, and joins them to its
/// properties, attributes, requirements and capabilities. `place` is where that node is written.
void graft(Plan& plan, const std::string& outer, const Service& service, const Item& place);

}  // namespace tutti::tosca
