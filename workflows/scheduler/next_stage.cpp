#include "workflows/scheduler/next_stage.hpp"

#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "workflows/graph/topology_edit.hpp"
#include "workflows/scheduler/preflight.hpp"
#include "workflows/scheduler/store_environment.hpp"

namespace tutti {
namespace {

/// A dry run stores nothing, so its later stages go by the states that it would have set.
Topology with_states_of(const Stage& stage, const StageResult& result) {
  InstanceEdits edits{stage.topology};
  for (TaskId id = 0; id < stage.graph.size(); ++id) {
    const Task& task = stage.graph[id];
    if (task.kind == Task::Kind::set_state &&
        result.tasks[id].state == TaskResult::State::succeeded) {
      edits[task.instance].state = task.name;
    }
  }
  return apply_change(stage.topology, edits.change());
}

Topology topology_after(const Stage& stage, const StageResult* result, Store& store) {
  if (result == nullptr) return stage.topology;
  if (stage.execution.dry_run) return with_states_of(stage, *result);
  return store.deployments.topology(stage.deployment.key);
}

bool reshapes(const TopologyChange& change) {
  return change.plan || !change.saved.empty() || !change.removed.empty();
}

}  // namespace

Stage load_stage(const Claim& claim, const Surroundings& surroundings) {
  const Store& store = surroundings.store;
  const std::string& tenant = claim.execution.ownership.tenant;
  const Key deployment = claim.execution.deployment.value();
  Stage stage{
      .lease = claim.lease,
      .execution = claim.execution,
      .deployment = store.deployments.get(deployment),
      .topology = store.deployments.topology(deployment),
      .number = claim.stage.number,
      .masker = std::make_shared<Masker>(),
      .blueprint_folders = std::make_shared<BlueprintFolders>(surroundings.options, tenant)};
  // Not just those that it reads: a secret may come back through a runtime property or an input.
  for (const std::string& secret : store.secrets.values(tenant)) {
    stage.masker->hide(secret);
  }
  if (claim.stage.graph.is_null()) return stage;
  stage.graph = decode_task_graph(claim.stage.graph);
  try {
    for (const Task& task : stage.graph) {
      if (!task.instance.empty()) std::ignore = stage.topology.at(subject_of(task));
      if (task.kind == Task::Kind::operation) std::ignore = operation_of(task, stage.topology);
    }
  } catch (const std::exception& error) {
    throw invalid(fmt::format(
        "the deployment has changed since this execution stopped ({}); start the workflow anew",
        error.what()));
  }
  return stage;
}

NextStage next_stage(const Stage& current, const Value& memo, const StageResult* result,
                     const Surroundings& surroundings, Time now) {
  const ExecutionRecord& execution = current.execution;
  const WorkflowFunction workflow = surroundings.options.find_workflow(execution.workflow_task);
  if (!workflow) {
    throw invalid(fmt::format("Tutti cannot run the workflow '{}' ({})", execution.workflow,
                              execution.workflow_task));
  }
  Topology topology = topology_after(current, result, surroundings.store);
  StoreEnvironment environment{surroundings.store, current.deployment};
  environment.act_as(execution.ownership.created_by);
  Step step = workflow({.topology = topology,
                        .parameters = execution.parameters,
                        .memo = memo,
                        .previous = result,
                        .subgraph_retries = execution.settings.subgraph_retries,
                        .now = now,
                        .environment = &environment});
  if (!step.graph) return {std::move(step)};

  if (reshapes(step.change)) topology = apply_change(topology, step.change);
  Stage stage{.lease = current.lease,
              .execution = execution,
              .deployment = current.deployment,
              .topology = std::move(topology),
              .number = current.number + 1,
              .graph = std::move(*step.graph),
              .masker = current.masker,
              .blueprint_folders = current.blueprint_folders};
  if (step.change.blueprint_id) stage.deployment.blueprint_id = *step.change.blueprint_id;
  if (!execution.dry_run) {
    check_before_running(stage.graph, stage.topology, surroundings.registry, [&] {
      return stage.blueprint_folders->of(stage.deployment.blueprint_id);
    });
  }
  return {std::move(step), std::make_shared<const Stage>(std::move(stage))};
}

}  // namespace tutti
