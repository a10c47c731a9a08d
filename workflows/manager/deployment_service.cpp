#include "workflows/manager/deployment_service.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/functions/evaluate.hpp"
#include "workflows/fleet/schedule_service.hpp"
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
void check_removal(Store& store, const std::map<Key, DeploymentRecord>& going, bool force) {
  OrderedMap<bool> ids;
  for (const auto& [key, deployment] : going) ids.set(deployment.id, true);
  for (const auto& [key, deployment] : going) {
    const auto refusal = [&id = deployment.id](const std::string& why) {
      return invalid(fmt::format("cannot delete deployment '{}': {}", id, why),
                     "dependent_exists_error");
    };
    const ListQuery unfinished{.filters = {{"deployment_id", {deployment.id}},
                                           {"status",
                                            {"queued", "pending", "started", "cancelling",
                                             "force_cancelling", "kill_cancelling"}}},
                               .size = 1};
    for (const ExecutionRecord& busy :
         store.executions.list(deployment.ownership.tenant, unfinished).items) {
      throw refusal(fmt::format("it is busy with '{}' (execution {}); wait for that, or cancel it",
                                busy.workflow, busy.id));
    }
    if (force) continue;
    for (const std::string& user : dependents(store, deployment, key)) {
      if (!ids.contains(user)) throw refusal(fmt::format("it is used by '{}'", user));
    }
    for (const auto& [state, count] : store.instances.count_by_state(key)) {
      if (state == "uninitialized" || state == "deleted") continue;
      throw refusal(fmt::format("it still has an instance that is {}; uninstall it first", state));
    }
  }
}

}  // namespace

void require_parent(const Store& store, const Caller& caller, const std::string& id) {
  if (!store.deployments.find(caller.reach(), id)) throw missing_parent(id);
}

List declared_labels(Store& store, const DeploymentRecord& deployment, const Topology& topology) {
  return evaluate_at_creation(store, deployment, topology, label_items(topology.plan().labels))
      .as_list();
}

struct DeploymentService::Prepared {
  DeploymentRecord deployment;
  Topology topology;
  std::vector<Use> uses;
  Strings groups;
  std::vector<ScheduleRecord> schedules;
};

DeploymentService::Prepared DeploymentService::prepare(const Caller& caller,
                                                       const CreateRequest& request) const {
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
  if (!request.site_name.empty()) {
    deployment.site = store_.sites.get(caller.usable(), request.site_name).key;
  }

  Plan plan = bind_in_tenant(store_, caller.usable(), store_.blueprints.plan(blueprint.key),
                             request.inputs, request.runtime_only_evaluation);
  std::vector<Instance> instances = expand(plan);
  Topology topology{std::move(plan), std::move(instances)};

  List labels = declared_labels(store_, deployment, topology);
  labels.insert(labels.end(), request.labels.begin(), request.labels.end());
  deployment.labels = read_labels(labels, deployment.ownership);
  for (const std::string& parent : label_values(deployment.labels, parent_label)) {
    require_parent(store_, caller, parent);
  }

  const Map& settings = topology.plan().deployment_settings;
  const Value& declared_name = settings.get("display_name");
  if (!request.display_name && !declared_name.is_null()) {
    deployment.display_name =
        python_str(evaluate_at_creation(store_, deployment, topology, declared_name));
  }
  check_display_text("'display_name'", deployment.display_name);

  Strings groups;
  if (const Value& declared = settings.get("default_groups"); declared.truthy()) {
    const Value ids = evaluate_at_creation(store_, deployment, topology, declared);
    for (const Value& id : ids.as_list()) {
      check_id("in 'default_groups', the id", groups.emplace_back(python_str(id)));
    }
  }
  std::vector<Use> uses;
  for (const std::string& provider : capability_providers(store_, deployment, topology)) {
    uses.push_back({provider, use_reason::capability});
  }
  std::vector<ScheduleRecord> schedules = declared_schedules(topology.plan(), deployment.ownership);
  return {std::move(deployment), std::move(topology), std::move(uses), std::move(groups),
          std::move(schedules)};
}

void DeploymentService::check(const Caller& caller, const CreateRequest& request) const {
  static_cast<void>(prepare(caller, request));
}

DeploymentRecord DeploymentService::create(const Caller& caller, const CreateRequest& request) {
  const Prepared made = prepare(caller, request);
  DeploymentRecord deployment = store_.deployments.add(
      made.deployment, made.topology, made.uses, {request.group, made.groups, &made.schedules});
  if (!made.schedules.empty()) dispatcher_.attend_to_schedules();
  return deployment;
}

void DeploymentService::save_details(const Caller& caller, const DeploymentRecord& deployment) {
  check_display_text("'display_name'", deployment.display_name);
  const Strings before = label_values(store_.deployments.get(deployment.key).labels, parent_label);
  for (const std::string& id : label_values(deployment.labels, parent_label)) {
    if (!contains(before, id)) require_parent(store_, caller, id);
  }
  store_.deployments.save_details(deployment);
}

void DeploymentService::remove_together(const std::vector<DeploymentRecord>& deployments,
                                        RemoveOptions options) {
  std::map<Key, DeploymentRecord> going;
  for (const DeploymentRecord& deployment : deployments) {
    if (options.recursive && !going.contains(deployment.key)) {
      const Family family{store_, deployment, deployment.key};
      for (const Family::Member& member : family.members()) {
        going.emplace(member.deployment.key, member.deployment);
      }
    }
    going.emplace(deployment.key, deployment);
  }
  check_removal(store_, going, options.force);
  // Forced, since they use each other. Children go first, so that a repeat finds what is left.
  for (; !going.empty(); going.erase(std::prev(going.end()))) {
    remove(going.rbegin()->second, {.force = true});
  }
}

void DeploymentService::remove(const DeploymentRecord& deployment, RemoveOptions options) {
  if (options.recursive) return remove_together({deployment}, options);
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
