#pragma once

#include <deque>

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Moves the nodes of `main` into the plan and follows their directives. A node that is substituted
/// stays, with no operations, and waits for the nodes of one of `others`, which are added as
/// "NODE.INNER". What can be neither created nor substituted becomes an obstacle.
void add_nodes(Service& main, const std::deque<Service>& others, const Context& context);

}  // namespace tutti::tosca
