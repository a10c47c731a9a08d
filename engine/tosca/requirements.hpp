#pragma once

#include <string>

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Gives each node its relationships and its open requirements, and reports cycles.
void read_requirements(Service& service, const Context& context);

/// The relationship, less its target, that would fulfil the node's requirement `name`.
[[nodiscard]] Relationship relationship_for(Service& service, NodeTemplate& node,
                                            const std::string& name, const Context& context);

}  // namespace tutti::tosca
