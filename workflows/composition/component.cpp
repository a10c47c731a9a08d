// A Component is a deployment that its parent makes, installs and deletes.

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/builtin/update.hpp"
#include "workflows/composition/component_config.hpp"
#include "workflows/composition/executors.hpp"
#include "workflows/composition/supplies.hpp"
#include "workflows/manager/dependencies.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::composition {
namespace {

/// The labels are stored with the deployment, so they tell a repeated attempt what is its own.
bool is_ours(const Attempt& attempt, const DeploymentRecord& deployment) {
  return contains(label_values(deployment.labels, parent_label), attempt.execution.deployment_id) &&
         contains(label_values(deployment.labels, maker_label), attempt.instance.id());
}

std::optional<DeploymentRecord> own_deployment(const Attempt& attempt) {
  auto deployment = attempt.recorded_deployment();
  return deployment && is_ours(attempt, *deployment) ? deployment : std::nullopt;
}

DeploymentRecord deployment_of(const Attempt& attempt) {
  const auto deployment =
      is_external(attempt) ? attempt.recorded_deployment() : own_deployment(attempt);
  if (!deployment) throw not_found("the deployment of component", attempt.instance.id());
  return *deployment;
}

/// A blueprint that is its own component would never stop making deployments.
void check_depth(const Attempt& attempt) {
  constexpr int max_depth = 20;
  int depth = 0;
  for (auto parent = attempt.execution.parent; parent;
       parent = attempt.manager.store.executions.get(*parent).parent) {
    if (++depth == max_depth) {
      throw invalid(fmt::format("components are nested more than {} deep", max_depth));
    }
  }
}

std::string create_deployment(Attempt& attempt) {
  check_depth(attempt);
  const Value config = config_of(attempt, "deployment");
  CreateRequest request{.id = configured_id(attempt),
                        .blueprint_id = supply_blueprint(attempt, config_of(attempt, "blueprint")),
                        .inputs = inputs_for_child(attempt),
                        .labels = wanted_labels(attempt)};
  const std::string base = request.id;
  const auto one_chooser = attempt.context.lock("deployment " + base);
  if (config["auto_inc_suffix"].truthy()) {
    int suffix = attempt.instance.index() - 1;
    do {
      request.id = fmt::format("{}-{}", base, suffix++);
    } while (attempt.manager.store.deployments.find(attempt.caller.tenant, request.id));
  }
  attempt.record_deployment(request.id);
  const AuditScope entry = attempt.audit("create", "deployments", request.id);
  return attempt.manager.deployments.create(attempt.caller, request).id;
}

Outcome upload_blueprint(Attempt& attempt) {
  if (!is_external(attempt)) supply_blueprint(attempt, config_of(attempt, "blueprint"));
  return Outcome::done();
}

Outcome create(Attempt& attempt) {
  supply_secrets(attempt);
  if (is_external(attempt)) {
    const std::string id =
        attempt.manager.store.deployments.get(attempt.caller.reach(), configured_id(attempt)).id;
    attempt.record_deployment(id);
    attempt.use(use_reason::shared_resource, id);
  } else {
    const auto made = own_deployment(attempt);
    attempt.use(use_reason::component, made ? made->id : create_deployment(attempt));
  }
  return Outcome::done();
}

/// The parent's own uninstall began by checking who uses its components, or was forced.
std::optional<Outcome> uninstall(Attempt& attempt, const DeploymentRecord& deployment,
                                 const Map& parameters) {
  return attempt.run_workflow(deployment.id, "uninstall",
                              for_child_uninstall(attempt.execution, parameters),
                              uninstalls(attempt.execution));
}

Outcome execute_start(Attempt& attempt) {
  const std::string workflow = text_or(attempt.context.inputs().get("workflow_id"), "install");
  if (workflow == "uninstall" && !own_deployment(attempt)) return Outcome::done();
  const DeploymentRecord deployment = deployment_of(attempt);
  const Map parameters = map_or_empty(config_of(attempt, "executions_start_args")["parameters"]);
  const auto outcome = workflow == "uninstall"
                           ? uninstall(attempt, deployment, parameters)
                           : attempt.run_workflow(deployment.id, workflow, parameters);
  if (outcome) return *outcome;
  attempt.copy_capabilities(deployment);
  return Outcome::done();
}

Outcome remove(Attempt& attempt) {
  Manager& manager = attempt.manager;
  if (const auto deployment = own_deployment(attempt)) {
    if (!has_ended(deployment->latest.status) && !attempt.child()) {
      return Outcome::pending(fmt::format("deployment '{}' to become idle", deployment->id),
                              std::chrono::milliseconds{500}, attempt.patience());
    }
    // Uninstall skips `stop` for an instance that was not started, but the child may have been.
    const Strings states = manager.executions.state_counts(deployment->key).keys();
    const bool is_installed = std::any_of(
        states.begin(), states.end(),
        [](const std::string& state) { return state != "uninitialized" && state != "deleted"; });
    if (is_installed || attempt.child()) {
      if (auto outcome = uninstall(attempt, *deployment, {})) return *outcome;
    }
    if (!uninstalls(attempt.execution)) {
      require_no_dependents(manager.store, *deployment,
                            manager.executions.owner(*deployment, attempt.execution.key), "delete");
    }
    const AuditScope entry = attempt.audit("delete", "deployments", deployment->id);
    manager.deployments.remove(*deployment, {.force = true});
  }
  attempt.use(use_reason::component, {});
  attempt.use(use_reason::shared_resource, {});
  release_supplies(attempt);
  attempt.forget_deployment();
  return Outcome::done();
}

Outcome refresh(Attempt& attempt) {
  attempt.copy_capabilities(deployment_of(attempt));
  return Outcome::done();
}

/// Runs a workflow that must leave the deployment healthy.
Outcome run_and_check(Attempt& attempt, const std::string& workflow) {
  if (auto outcome = attempt.run_workflow(deployment_of(attempt).id, workflow)) return *outcome;
  attempt.require_healthy(deployment_of(attempt));
  return refresh(attempt);
}

/// Where the deployment and its supplies are not what the node asks for.
Map unapplied_settings(Attempt& attempt, const DeploymentRecord& deployment) {
  Map drift{{"deployment", deployment_drift(attempt, deployment)},
            {"blueprint", blueprint_drift(attempt, deployment)},
            {"secrets", changed_secrets(attempt)}};
  drift.erase_if([](const Map::Entry& part) { return !part.second.truthy(); });
  return drift;
}

Outcome check_drift(Attempt& attempt) {
  const DeploymentRecord deployment = deployment_of(attempt);
  // The child's update runs its checks with the new settings. With the old ones, they may fail for
  // the very reason that is being corrected.
  const bool is_left_to_update = attempt.execution.workflow_task == update_task &&
                                 !attempt.child() &&
                                 !unapplied_settings(attempt, deployment).empty();
  if (!is_left_to_update) {
    if (auto outcome = attempt.run_workflow(deployment.id, "check_drift")) return *outcome;
  }
  Map drift = unapplied_settings(attempt, deployment);
  const Strings capabilities = attempt.changed_capabilities(deployment);
  if (!capabilities.empty()) drift.set("capabilities", capabilities);
  return Outcome::done(drift.empty() ? Value{} : Value{drift});
}

void add_wanted_labels(Attempt& attempt, const DeploymentRecord& deployment) {
  std::vector<Label> labels = deployment.labels;
  for (const Label& label : read_labels(wanted_labels(attempt), attempt.caller.ownership())) {
    if (!contains(label_values(labels, label.key), label.value)) labels.push_back(label);
  }
  attempt.manager.store.deployments.set_labels(deployment.key, labels);
}

std::optional<Outcome> update_child(Attempt& attempt, const DeploymentRecord& deployment) {
  return attempt.run_child([&](const RunOptions& options) {
    const std::string blueprint =
        supply_changed_blueprint(attempt, config_of(attempt, "blueprint"));
    const AuditScope entry = attempt.audit("update", "deployment_updates", deployment.id);
    return attempt.manager.updates.start(attempt.caller, {.deployment_id = deployment.id,
                                                          .blueprint_id = blueprint,
                                                          .inputs = inputs_for_child(attempt),
                                                          .run = options});
  });
}

Outcome update(Attempt& attempt) {
  const DeploymentRecord deployment = deployment_of(attempt);
  bool updates_child = attempt.child().has_value();
  if (!updates_child) {
    const Strings drift = deployment_drift(attempt, deployment);
    if (contains(drift, "id")) {
      return Outcome::fatal(
          fmt::format("deployment '{}' cannot be renamed, only reinstalled", deployment.id));
    }
    if (contains(drift, "labels")) add_wanted_labels(attempt, deployment);
    updates_child =
        !is_external(attempt) &&
        (contains(drift, "inputs") || contains(drift, "update") ||
         !blueprint_drift(attempt, deployment).empty() || !changed_secrets(attempt).empty());
    supply_secrets(attempt);
  }
  if (updates_child) {
    if (auto outcome = update_child(attempt, deployment)) return *outcome;
  }
  release_outdated_supplies(attempt);
  return refresh(attempt);
}

}  // namespace

Actions component_actions() {
  return {{"upload_blueprint", upload_blueprint},
          {"create", create},
          {"execute_start", execute_start},
          {"delete", remove},
          {"refresh", refresh},
          {"check_status", [](Attempt& attempt) { return run_and_check(attempt, "check_status"); }},
          {"heal", [](Attempt& attempt) { return run_and_check(attempt, "heal"); }},
          {"check_drift", check_drift},
          {"update", update}};
}

}  // namespace tutti::composition
