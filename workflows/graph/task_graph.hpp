#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"

namespace tutti {

/// A position in a TaskGraph.
using TaskId = std::uint32_t;

struct Task {
  enum class Kind {
    barrier,    ///< Does nothing: it lets N tasks wait for M with N + M edges.
    set_state,  ///< Moves `instance` to the state `name`.
    operation,  ///< Runs the operation whose full name is `name`.
    warning,    ///< Logs `name` as a warning about `instance`.
  };

  /// Which failures let the tasks that wait for this one go on, and the stage succeed.
  enum class Tolerance {
    none,
    errors,  ///< But not running out of the retries that the operation itself asked for.
    all,
  };

  Kind kind = Kind::barrier;
  std::string instance;  ///< For a relationship's operation, the source.
  std::string name;

  std::optional<Link> link;  ///< Set for a relationship's operation.
  bool on_target = false;    ///< It is among the relationship's target operations.

  Map extra_inputs;  ///< These win over the operation's own.
  bool retry_errors = true;
  Tolerance tolerance = Tolerance::none;
  bool until_truthy = false;  ///< Repeated, spending no retries, while its result is falsy.

  /// An earlier task: this one is skipped if that one failed and was tolerated, or was skipped.
  std::optional<TaskId> only_if_succeeded;

  /// What it waits for. Each comes earlier in the graph, so there can be no cycle.
  std::vector<TaskId> after;

  std::string turn;  ///< Operations with the same one, unless it is empty, never overlap.
};

using TaskGraph = std::vector<Task>;

/// What an operation task runs. Throws Error if the topology has no such operation.
[[nodiscard]] const Operation& operation_of(const Task& task, const Topology& topology);

/// The id of the instance that an operation task runs on.
[[nodiscard]] const std::string& subject_of(const Task& task);

/// The stored form of a graph, and back.
[[nodiscard]] Value encode(const TaskGraph& graph);
[[nodiscard]] TaskGraph decode_task_graph(const Value& value);

}  // namespace tutti
