#pragma once

#include <memory>

#include "plugins/sdk/model.hpp"
#include "workflows/graph/task_graph.hpp"
#include "workflows/scheduler/stored_instances.hpp"

namespace tutti {

/// What SELF, SOURCE and TARGET are in an operation.
[[nodiscard]] Scope scope_of(const Task& task);

/// The operation's own under the task's, as they are written.
[[nodiscard]] Map inputs_of(const Task& task, const Operation& operation);

/// All the arguments must outlive the result.
[[nodiscard]] std::unique_ptr<ModelContext> attempt_model(const Task& task,
                                                          const Topology& topology,
                                                          Environment& environment,
                                                          StoredInstances& instances);

}  // namespace tutti
