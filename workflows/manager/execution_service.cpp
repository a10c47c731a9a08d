#include "workflows/manager/execution_service.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "workflows/builtin/arguments.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/builtin/score.hpp"
#include "workflows/manager/dependencies.hpp"
#include "workflows/manager/family.hpp"

namespace tutti {
namespace {

const Workflow& runnable_workflow(const Plan& plan, const StartRequest& request) {
  const Workflow* workflow = plan.workflows.find(request.workflow);
  if (workflow == nullptr) {
    std::string hint = did_you_mean(request.workflow, plan.workflows.keys());
    if (hint.empty() && !plan.workflows.empty())
      hint = "it has " + join(plan.workflows.keys(), ", ");
    throw invalid(fmt::format("deployment '{}' has no workflow '{}'{}{}", request.deployment_id,
                              request.workflow, hint.empty() ? "" : "; ", hint),
                  "nonexistent_workflow_error");
  }
  if (!find_workflow(workflow->task)) {
    throw invalid(fmt::format("workflow '{}' cannot run: {}", request.workflow,
                              why_unsupported(workflow->task)),
                  "unavailable_workflow_error");
  }
  return *workflow;
}

/// `owner` is the deployment on whose behalf it acts.
void check_uninstall(Store& store, const DeploymentRecord& deployment, Key owner,
                     const ExecutionRecord& execution, const RunOptions& options) {
  if (execution.workflow_task.ends_with(".uninstall") &&
      Arguments{execution.parameters}.flag("recursive")) {
    const Family family{store, deployment, owner};
    if (options.when_busy == WhenBusy::refuse) {
      family.require_idle("uninstall", "existing_running_execution_error");
    }
    if (!options.ignore_dependents) family.require_no_outside_users("uninstall");
  } else if (!options.ignore_dependents) {
    require_no_dependents(store, deployment, owner, execution.workflow);
    // Without children, the rest of the family is its components, which go with it.
    const Family family{store, deployment, owner};
    for (const Family::Member& member : family.members()) {
      if (!member.users.empty())
        require_no_dependents(store, member.deployment, owner, execution.workflow);
    }
  }
}

}  // namespace

bool uninstalls(const ExecutionRecord& execution) {
  const std::string& task = execution.workflow_task;
  return task.ends_with(".uninstall") || task.ends_with(".reinstall") ||
         (task.ends_with(".rollback") && Arguments{execution.parameters}.flag("full_rollback"));
}

Submission submission_of(const Caller& caller, const DeploymentRecord& deployment,
                         ExecutionRecord execution, const RunOptions& options) {
  execution.id = options.id;
  execution.ownership = caller.ownership();
  execution.ownership.visibility = deployment.ownership.visibility;
  execution.deployment = deployment.key;
  execution.deployment_id = deployment.id;
  execution.deployment_display_name = deployment.display_name;
  execution.blueprint_id = deployment.blueprint_id;
  execution.settings = options.settings;
  execution.parent = options.parent;
  return {std::move(execution), options.when_busy, {}, caller.ignores_maintenance};
}

ExecutionService::ExecutionService(Store& store, Dispatcher& dispatcher,
                                   const ManagerSettings& settings)
    : store_{store},
      dispatcher_{dispatcher},
      default_settings_{settings.task_retries, settings.task_retry_interval,
                        settings.subgraph_retries} {
  if (settings.concurrency > 0) default_settings_.concurrency = settings.concurrency;
  if (settings.execution_concurrency > 0) {
    default_settings_.concurrency = settings.execution_concurrency;
  }
}

ExecutionRecord ExecutionService::start(const Caller& caller, const StartRequest& request) {
  return submit(prepare(caller, request));
}

Submission ExecutionService::prepare(const Caller& caller, const StartRequest& request) const {
  const DeploymentRecord deployment = store_.deployments.get(caller.reach(), request.deployment_id);
  const Plan plan = store_.deployments.outline(deployment.key);
  const Workflow workflow = builtin::with_session_parameters(runnable_workflow(plan, request));
  ExecutionRecord execution{.workflow = request.workflow,
                            .workflow_task = workflow.task,
                            .parameters = bind_parameters(plan, workflow, request.parameters,
                                                          request.allow_custom_parameters),
                            .allow_custom_parameters = request.allow_custom_parameters,
                            .dry_run = request.dry_run};

  // The states of a busy deployment say nothing about those that this execution would meet.
  if (!request.ignore_availability && has_ended(deployment.latest.status)) {
    const std::string obstacle = why_unavailable(plan, workflow, state_counts(deployment.key));
    if (!obstacle.empty()) {
      throw invalid(fmt::format("Workflow not available: {} ({})", request.workflow, obstacle),
                    "unavailable_workflow_error");
    }
  }
  if (uninstalls(execution) && !request.dry_run) {
    check_uninstall(store_, deployment, owner(deployment, request.run.parent), execution,
                    request.run);
  }
  return submission_of(caller, deployment, std::move(execution), request.run);
}

ExecutionRecord ExecutionService::submit(const Submission& submission) {
  dispatcher_.require_scheduler();
  ExecutionRecord execution = store_.executions.submit(submission);
  dispatcher_.attend(execution.key);
  return execution;
}

void ExecutionService::cancel(Key execution, CancelMode mode) {
  for (const Key cancelled : store_.executions.cancel(execution, mode, current_time())) {
    dispatcher_.attend(cancelled);
  }
}

void ExecutionService::resume(Key execution, bool force,
                              const std::optional<ExecutionSettings>& settings) {
  dispatcher_.require_scheduler();
  store_.executions.resume(execution, force, settings);
  dispatcher_.attend(execution);
}

StateCounts ExecutionService::state_counts(Key deployment) const {
  StateCounts counts;
  for (const auto& [state, count] : store_.instances.count_by_state(deployment)) {
    counts.set(state, static_cast<std::size_t>(count));
  }
  return counts;
}

Key ExecutionService::owner(const DeploymentRecord& deployment, std::optional<Key> parent) const {
  Key outermost = deployment.key;
  while (parent) {
    const ExecutionRecord execution = store_.executions.get(*parent);
    outermost = execution.deployment.value_or(outermost);
    // A child that a recursive uninstall reaches is no component: it acts for itself.
    parent = execution.parameters.contains(family_parameter) ? std::nullopt : execution.parent;
  }
  return outermost;
}

}  // namespace tutti
