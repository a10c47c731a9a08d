#pragma once

#include <functional>

#include "core/files.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti {

/// Throws Error for what is sure to fail the graph, since half an install is worse than none: a
/// missing executor, tool or file, or an operation that its executor objects to. The blueprint's
/// folder is asked for only if a file must be looked for, since it may have to be unpacked.
void check_before_running(const TaskGraph& graph, const Topology& topology,
                          const Registry& registry, const std::function<Path()>& blueprint_folder);

}  // namespace tutti
