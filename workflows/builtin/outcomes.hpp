#pragma once

#include "core/ordered_map.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

/// How the sequence of one instance fared in a stage.
struct InstanceOutcome {
  bool finished = true;  ///< Nothing failed outright, and nothing was left waiting.
  bool failed = false;
  bool tolerated_failure = false;
  bool changes_state = false;  ///< It was being installed or taken down.
};

/// By id, for the instances that had a task.
[[nodiscard]] inline OrderedMap<InstanceOutcome> outcomes_of(const StageResult& stage) {
  using State = TaskResult::State;
  OrderedMap<InstanceOutcome> outcomes;
  for (std::size_t id = 0; id < stage.graph.size(); ++id) {
    const Task& task = stage.graph[id];
    if (task.instance.empty()) continue;
    const State state = stage.tasks[id].state;
    InstanceOutcome& outcome = outcomes[task.instance];
    if (state == State::failed || state == State::not_run) outcome.finished = false;
    if (state == State::failed) outcome.failed = true;
    if (state == State::tolerated) outcome.tolerated_failure = true;
    if (task.kind == Task::Kind::set_state) outcome.changes_state = true;
  }
  return outcomes;
}

}  // namespace tutti
