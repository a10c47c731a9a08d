#pragma once

#include <string>

#include "workflows/graph/workflow.hpp"

namespace tutti {

/// The next stage of the workflow that the plan spells out in steps under `name`.
[[nodiscard]] Step advance_steps(const std::string& name, const WorkflowState& state);

}  // namespace tutti
