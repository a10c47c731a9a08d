#pragma once

#include <string>

#include "storage/history.hpp"
#include "workflows/graph/task_graph.hpp"

// How tasks are worded in events and errors.

namespace tutti {

[[nodiscard]] Subject subject_of(const Task& task, const Topology& topology);

/// "node 'db' (db_k3x9a1)", or "relationship from 'app' (...) to 'db' (...)".
[[nodiscard]] std::string describe_place(const Task& task, const Topology& topology);

/// Names the node, the operation, the attempt and the cause.
[[nodiscard]] std::string describe_failure(const Task& task, const Topology& topology,
                                           const TaskProgress& progress);

/// "Task started 'script_runner.tasks.run' [retry 1/60]", as Cloudify has it; then " -> " and
/// `detail`, if any.
[[nodiscard]] std::string task_message(std::string_view verb, const Operation& operation,
                                       const TaskProgress& attempt, std::string_view detail = {});

}  // namespace tutti
