#pragma once

#include "plugins/sdk/registry.hpp"
#include "workflows/scheduler/attempt.hpp"

namespace tutti {

/// Throws Error for what is sure to fail the stage, since half an install is worse than none: a
/// missing executor, tool or file, or an operation that its executor objects to.
void check_before_running(const Stage& stage, const Registry& registry);

}  // namespace tutti
