#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/model/instance.hpp"
#include "plugins/sdk/outcome.hpp"
#include "storage/deployments.hpp"
#include "storage/journal.hpp"
#include "workflows/graph/task_graph.hpp"
#include "workflows/scheduler/blueprint_folders.hpp"
#include "workflows/scheduler/masker.hpp"
#include "workflows/scheduler/retry_policy.hpp"

// What passes between the scheduler and its workers.

namespace tutti {

/// A stage of an execution. It never changes, so workers share it.
struct Stage {
  Lease lease;
  ExecutionRecord execution;
  DeploymentRecord deployment;
  Topology topology;
  int number = 0;
  TaskGraph graph;
  std::shared_ptr<Masker> masker;
  std::shared_ptr<BlueprintFolders> blueprint_folders;
};

/// A task has one attempt at a time, and a stage lasts until its attempts have ended.
struct AttemptId {
  Key execution = 0;
  TaskId task = 0;
};

/// An attempt at an operation; or, for a task that marks a host deleted, the call of that hook.
struct Attempt {
  [[nodiscard]] AttemptId id() const { return {stage->lease.execution, task_id}; }
  [[nodiscard]] const Task& task() const { return stage->graph[task_id]; }

  std::shared_ptr<const Stage> stage;
  TaskId task_id = 0;
  int retry_number = 0;
  RetryPolicy policy;
  std::stop_token stop;
};

struct AttemptReport {
  Outcome outcome;
  std::vector<PropertyChange> properties;  ///< Those made since its last checkpoint.
};

}  // namespace tutti
