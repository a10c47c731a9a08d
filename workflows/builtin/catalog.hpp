#pragma once

#include <string>
#include <string_view>

#include "engine/model/instance.hpp"
#include "workflows/graph/task_graph.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

/// The built-in workflow for a task such as "cloudify.plugins.workflows.install". Empty when there
/// is none. Its first call throws Error for bad parameters.
[[nodiscard]] WorkflowFunction find_workflow(std::string_view task);

/// Why find_workflow has nothing for `task`, to follow "workflow 'NAME' cannot run: ".
[[nodiscard]] std::string why_unsupported(std::string_view task);

/// What `install` would run.
[[nodiscard]] TaskGraph install_graph(const Topology& topology);

}  // namespace tutti
