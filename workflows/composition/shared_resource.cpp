// A SharedResource is a deployment that exists by itself, and that others use.

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/composition/executors.hpp"
#include "workflows/manager/dependencies.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::composition {
namespace {

std::string configured_id(const Attempt& attempt) {
  return text_or(attempt.setting("resource_config")["deployment"]["id"]);
}

DeploymentRecord deployment_of(const Attempt& attempt) {
  const auto connected = attempt.recorded_deployment();
  return connected ? *connected
                   : attempt.manager.store.deployments.get(attempt.caller.reach(),
                                                           configured_id(attempt));
}

bool has_type(const DeploymentRecord& deployment, std::string_view type) {
  return contains(label_values(deployment.labels, "csys-obj-type"), type);
}

Outcome refresh(Attempt& attempt) {
  attempt.copy_capabilities(deployment_of(attempt));
  return Outcome::done();
}

Outcome connect(Attempt& attempt) {
  const DeploymentRecord deployment = deployment_of(attempt);
  const bool is_installed = deployment.installation_status == "active";
  if (!is_installed && !has_type(deployment, "on-demand-resource")) {
    return Outcome::fatal(
        fmt::format("deployment '{}' is not installed: install it, or label it csys-obj-type: "
                    "on-demand-resource",
                    deployment.id));
  }
  if (!attempt.child()) {
    attempt.use(use_reason::shared_resource, deployment.id);
    attempt.record_deployment(deployment.id);
  }
  if (!is_installed || attempt.child()) {
    if (auto outcome = attempt.run_workflow(deployment.id, "install")) return *outcome;
  }
  return refresh(attempt);
}

/// Whether it was installed on demand, and the demand is over.
bool is_unwanted(Attempt& attempt, const DeploymentRecord& deployment) {
  if (!has_type(deployment, "on-demand-resource") ||
      has_type(deployment, "on-demand-uninstall-off") ||
      deployment.installation_status != "active") {
    return false;
  }
  Store& store = attempt.manager.store;
  const std::vector<Consumer> uses = store.deployments.consumers(deployment.key);
  const bool is_connected = std::any_of(uses.begin(), uses.end(), [](const Consumer& use) {
    return use.reason.starts_with(use_reason::shared_resource);
  });
  const Key owner = attempt.manager.executions.owner(deployment, attempt.execution.key);
  return !is_connected && dependents(store, deployment, owner).empty();
}

Outcome disconnect(Attempt& attempt) {
  attempt.use(use_reason::shared_resource, {});
  const auto deployment = attempt.recorded_deployment();
  if (deployment && (attempt.child() || is_unwanted(attempt, *deployment))) {
    if (auto outcome = attempt.run_workflow(deployment->id, "uninstall")) return *outcome;
  }
  attempt.forget_deployment();
  return Outcome::done();
}

/// For a relationship whose target is the SharedResource.
Outcome execute_workflow(Attempt& attempt) {
  const Map& inputs = attempt.context.inputs();
  const NodeInfo& node = attempt.instance.node();
  if (!contains(node.type_hierarchy, "cloudify.nodes.SharedResource")) {
    return Outcome::fatal(fmt::format("node '{}' is no SharedResource", node.name));
  }
  // A blueprint may give a workflow for `establish` and none for `unlink`.
  if (!inputs.get("workflow_id").truthy()) return Outcome::done();
  const auto outcome =
      attempt.run_workflow(deployment_of(attempt).id, text_or(inputs.get("workflow_id")),
                           map_or_empty(inputs.get("parameters")));
  return outcome ? *outcome : refresh(attempt);
}

Outcome check_status(Attempt& attempt) {
  attempt.require_healthy(deployment_of(attempt));
  return Outcome::done();
}

Outcome check_drift(Attempt& attempt) {
  const DeploymentRecord deployment = deployment_of(attempt);
  Map drift;
  if (deployment.id != configured_id(attempt)) drift.set("deployment", Strings{"id"});
  const Strings changed = attempt.changed_capabilities(deployment);
  if (!changed.empty()) drift.set("capabilities", changed);
  return Outcome::done(drift.empty() ? Value{} : Value{drift});
}

}  // namespace

Actions shared_resource_actions() {
  return {{"connect_deployment", connect},        {"disconnect_deployment", disconnect},
          {"execute_workflow", execute_workflow}, {"refresh", refresh},
          {"check_status", check_status},         {"check_drift", check_drift}};
}

}  // namespace tutti::composition
