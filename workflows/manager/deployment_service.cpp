#include "workflows/manager/deployment_service.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/functions/evaluate.hpp"
#include "workflows/manager/binding.hpp"
#include "workflows/manager/dependencies.hpp"
#include "workflows/manager/family.hpp"
#include "workflows/manager/names.hpp"
#include "workflows/scheduler/store_environment.hpp"

namespace tutti {
namespace {

/// For labels and the display name, which are stored and shown in the clear.
Value evaluate_at_creation(Store& store, const DeploymentRecord& deployment,
                           const Topology& topology, const Value& value) {
  StoreEnvironment environment{store, deployment};
  try {
    Value result = evaluate(value, topology, {}, environment);
    if (environment.secrets_read().empty()) return result;
    throw invalid(
        fmt::format("secret '{}' cannot go into a label or a display name, which are not encrypted",
                    environment.secrets_read().begin()->second.name));
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw invalid(environment.masked(error.what()), "deployment_creation_error");
  }
}

DeploymentRecord parent_named(const Store& store, const DeploymentRecord& child,
                              const std::string& id) {
  std::optional<DeploymentRecord> parent = store.deployments.find(
      Caller::acting_as(store.accounts, child.ownership.created_by, child.ownership.tenant).reach(),
      id);
  if (!parent) {
    throw Error{Error::Kind::not_found, not_found("parent deployment", id).what(),
                "deployment_parent_not_found_error"};
  }
  return std::move(*parent);
}

std::vector<Use> uses_of(Store& store, const DeploymentRecord& deployment,
                         const Topology& topology) {
  std::vector<Use> uses;
  for (const std::string& parent : label_values(deployment.labels, parent_label)) {
    parent_named(store, deployment, parent);
    uses.push_back({parent, use_reason::parent_label});
  }
  for (const std::string& provider : capability_providers(store, deployment, topology)) {
    uses.push_back({provider, use_reason::capability});
  }
  return uses;
}

Map evaluate_section(Store& store, const DeploymentRecord& deployment,
                     OrderedMap<Output> Plan::*section) {
  const Topology topology = store.deployments.topology(deployment.key);
  StoreEnvironment environment{store, deployment};
  Map values = evaluate_outputs(topology.plan().*section, topology, environment);
  for (auto& [name, value] : values) {
    const bool failed = value.is_string() && value.as_string().starts_with("<ERROR: ");
    if (failed) value = environment.masked(value.as_string());
  }
  return values;
}

/// Whatever would refuse one of the deletions, so that a refused request deletes nothing.
void check_removal(const Store& store, const Family& family, bool force) {
  constexpr const char* code = "dependent_exists_error";
  const DeploymentRecord& head = family.members().front().deployment;
  family.require_idle("delete", code);
  if (force) return;
  family.require_no_outside_users("delete");
  for (const Family::Member& member : family.members()) {
    for (const auto& [state, count] : store.instances.count_by_state(member.deployment.key)) {
      if (state == "uninitialized" || state == "deleted") continue;
      throw invalid(fmt::format("cannot delete deployment '{}': '{}' still has an instance that is "
                                "{}; uninstall it first",
                                head.id, member.deployment.id, state),
                    code);
    }
  }
}

}  // namespace

DeploymentRecord DeploymentService::create(const Caller& caller, const CreateRequest& request) {
  check_id("deployment id", request.id);
  DeploymentRecord deployment{.id = request.id,
                              .ownership = caller.ownership(request.visibility),
                              .blueprint_id = request.blueprint_id,
                              .display_name = request.display_name.value_or(request.id)};
  deployment.labels = read_labels(request.labels, deployment.ownership);
  const BlueprintRecord blueprint = store_.blueprints.get(caller.usable(), request.blueprint_id);
  if (store_.deployments.find(caller.tenant, request.id)) {
    throw conflict(fmt::format("deployment '{}' already exists", request.id));
  }
  deployment.description = blueprint.description;

  Plan plan = bind_in_tenant(store_, caller.usable(), store_.blueprints.plan(blueprint.key),
                             request.inputs, request.runtime_only_evaluation);
  std::vector<Instance> instances = expand(plan);
  const Topology topology{std::move(plan), std::move(instances)};

  List labels =
      evaluate_at_creation(store_, deployment, topology, label_items(topology.plan().labels))
          .as_list();
  labels.insert(labels.end(), request.labels.begin(), request.labels.end());
  deployment.labels = read_labels(labels, deployment.ownership);

  const Value& declared_name = topology.plan().deployment_settings.get("display_name");
  if (!request.display_name && !declared_name.is_null()) {
    deployment.display_name =
        python_str(evaluate_at_creation(store_, deployment, topology, declared_name));
  }
  check_display_text("'display_name'", deployment.display_name);
  return store_.deployments.add(deployment, topology, uses_of(store_, deployment, topology));
}

void DeploymentService::save_details(const DeploymentRecord& deployment) {
  check_display_text("'display_name'", deployment.display_name);
  const Strings before = label_values(store_.deployments.get(deployment.key).labels, parent_label);
  const Strings parents = label_values(deployment.labels, parent_label);
  for (const std::string& id : parents) {
    // That order is what keeps a family free of cycles.
    if (contains(before, id) || parent_named(store_, deployment, id).key < deployment.key) continue;
    throw invalid(fmt::format("'{}' cannot be the parent of '{}': a parent must be the older", id,
                              deployment.id));
  }
  store_.deployments.save_details(deployment, use_reason::parent_label, parents);
}

void DeploymentService::remove(const DeploymentRecord& deployment, RemoveOptions options) {
  if (options.recursive) {
    const Family family{store_, deployment, deployment.key};
    check_removal(store_, family, options.force);
    // Forced, since they use each other. Children go first, so that a repeat finds what is left.
    for (std::size_t left = family.members().size(); left > 0; --left) {
      remove(family.members()[left - 1].deployment, {.force = true});
    }
    return;
  }
  if (!options.force) forget_outdated_uses(store_, deployment);
  const Key latest = store_.executions.get(deployment.ownership.tenant, deployment.latest.id).key;
  store_.deployments.remove(deployment, options.force);
  dispatcher_.attend(latest);  // a cancel may have left its operations running
  folders_.remove_work(deployment.key);
}

Map DeploymentService::outputs(const DeploymentRecord& deployment) const {
  return evaluate_section(store_, deployment, &Plan::outputs);
}

Map DeploymentService::capabilities(const DeploymentRecord& deployment) const {
  return evaluate_section(store_, deployment, &Plan::capabilities);
}

}  // namespace tutti
