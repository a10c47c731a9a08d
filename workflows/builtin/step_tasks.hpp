#pragma once

#include <string>
#include <vector>

#include "engine/functions/environment.hpp"
#include "workflows/builtin/flat_steps.hpp"
#include "workflows/graph/build_graph.hpp"

// What one step of a spelt-out workflow means for a deployment's instances.

namespace tutti {

/// Throws Error for a target or an activity that cannot be served.
void check_step(const FlatStep& step, const Plan& plan);

/// The first that does not hold, in words; empty if all do. Throws Error.
[[nodiscard]] std::string unmet_precondition(const FlatStep& step, const Topology& topology,
                                             Environment& environment);

/// The instances, or the links, of which its filter is true, each by a name for add_step_tasks.
/// Throws Error.
[[nodiscard]] Strings apply_filter(const FlatStep& step, const Topology& topology,
                                   Environment& environment);

/// Returns what to wait for to come after them. `passed` is null for a step without a filter.
[[nodiscard]] TaskIds add_step_tasks(const FlatStep& step, const InstanceIds* passed,
                                     const Topology& topology, GraphDraft& draft, TaskIds after);

}  // namespace tutti
