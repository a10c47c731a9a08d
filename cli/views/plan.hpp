#pragma once

#include "cli/terminal/text.hpp"
#include "engine/model/instance.hpp"

namespace tutti::cli {

/// The nodes, their instances, and the order in which `install` runs their operations.
[[nodiscard]] Lines plan_as_text(const Topology& topology);

/// The nodes and their relationships, for Graphviz.
[[nodiscard]] Lines plan_as_dot(const Topology& topology);

}  // namespace tutti::cli
