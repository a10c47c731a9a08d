#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/topology_change.hpp"
#include "workflows/graph/task_graph.hpp"

// A workflow is a function that is asked, again and again, what to do next. Each answer is stored
// in one transaction before any of it runs, which is what lets every workflow survive a kill.

namespace tutti {

class Environment;

struct TaskResult {
  enum class State { not_run, succeeded, skipped, tolerated, failed };

  State state = State::not_run;
  Value result;
  std::string error;
};

/// A stage that has run as far as it could.
struct StageResult {
  const TaskGraph& graph;
  std::vector<TaskResult> tasks;  ///< By TaskId.

  /// Empty if the stage succeeded; else each failure, with its node, operation and attempt.
  std::string error;
};

struct WorkflowState {
  const Topology& topology;  ///< As stored now.
  const Map& parameters;

  /// From the step before. At first it is what the execution was created with: null, or for an
  /// update the plan to move to.
  const Value& memo;

  const StageResult* previous = nullptr;  ///< Null at first.
  int subgraph_retries = 0;
  Time now;
  Environment* environment = nullptr;  ///< For conditions that read attributes.
};

struct Step {
  TopologyChange change;  ///< Applied first, whether or not a stage follows.

  /// The next stage, over the changed topology. Without one, the execution ends.
  std::optional<TaskGraph> graph;
  std::string stage_name;  ///< For the event log: "uninstall".
  Value memo;

  /// The workflow has an answer to a failure in this stage, so `wait_after_fail` ends only the
  /// stage, not the execution.
  bool handles_failure = false;

  /// Without a graph: why the execution fails; empty for success.
  std::string error;

  /// With an error: a resume starts the workflow afresh. Otherwise it runs what failed in the last
  /// stage again, and the workflow goes on from there.
  bool restart_on_resume = false;
};

/// Touches nothing but its argument. An Error that it throws fails the execution.
using WorkflowFunction = std::function<Step(const WorkflowState&)>;

}  // namespace tutti
