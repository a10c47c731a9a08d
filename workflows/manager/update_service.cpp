#include "workflows/manager/update_service.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "workflows/manager/binding.hpp"
#include "workflows/manager/dependencies.hpp"

namespace tutti {
namespace {

/// The report rides in the execution's first memo, so both are stored in one transaction.
constexpr const char* report_key = "report";

Value encode_report(const UpdateReport& report) {
  return Map{{"old_blueprint_id", report.old_blueprint_id},
             {"new_blueprint_id", report.new_blueprint_id},
             {"old_inputs", report.old_inputs},
             {"new_inputs", report.new_inputs},
             {"steps", report.changes.steps}};
}

UpdateReport decode_report(const Value& value) {
  return {value["old_blueprint_id"].as_string(),
          value["new_blueprint_id"].as_string(),
          value["old_inputs"].as_map(),
          value["new_inputs"].as_map(),
          {.steps = value["steps"].as_list()}};
}

Map merged_inputs(const Plan& current, const Plan& target, const Map& given) {
  Map inputs = current.input_values;
  inputs.erase_if([&](const Map::Entry& input) { return !target.inputs.contains(input.first); });
  for (const auto& [name, value] : given) inputs.set(name, value);
  return inputs;
}

/// The scheduler looks only one stage ahead, and would find out with the old nodes already gone.
void require_executors(const UpdatePreview& changes, const Registry& registry) {
  for (const Value& operation : changes.operations) {
    const std::string& task = operation["implementation"].as_string();
    if (registry.find(task)) continue;
    throw invalid(fmt::format("no executor serves '{}', which node '{}' needs for {}", task,
                              operation["node_id"].as_string(), operation["operation"].as_string()),
                  "deployment_plugin_not_found");
  }
}

}  // namespace

struct UpdateService::Prepared {
  DeploymentRecord deployment;
  Topology current;
  Plan target;
  UpdateReport report;
};

UpdateService::Prepared UpdateService::prepare(const Caller& caller,
                                               const UpdateRequest& request) const {
  DeploymentRecord deployment = store_.deployments.get(caller.reach(), request.deployment_id);
  const std::string blueprint_id = request.blueprint_id.value_or(deployment.blueprint_id);
  // Whoever may update a deployment may keep it on its blueprint, even a private one.
  const BlueprintRecord blueprint = store_.blueprints.get(blueprint_id == deployment.blueprint_id
                                                              ? Reach{caller.tenant}.with_globals()
                                                              : caller.usable(),
                                                          blueprint_id);
  Topology current = store_.deployments.topology(deployment.key);
  Plan target = store_.blueprints.plan(blueprint.key);
  const Map inputs = merged_inputs(current.plan(), target, request.inputs);
  target = bind_in_tenant(
      store_, caller.usable(), std::move(target), inputs,
      request.runtime_only_evaluation.value_or(current.plan().runtime_only_evaluation));
  UpdateReport report{deployment.blueprint_id, blueprint.id, current.plan().input_values,
                      target.input_values, preview_update(current, target, request.parameters)};
  require_executors(report.changes, registry_);
  return {std::move(deployment), std::move(current), std::move(target), std::move(report)};
}

UpdateReport UpdateService::preview(const Caller& caller, const UpdateRequest& request) const {
  return prepare(caller, request).report;
}

ExecutionRecord UpdateService::start(const Caller& caller, const UpdateRequest& request) {
  Prepared update = prepare(caller, request);
  const DeploymentRecord& deployment = update.deployment;
  if (!request.run.ignore_dependents) {
    require_no_dependents(store_, deployment, executions_.owner(deployment, request.run.parent),
                          "update");
  }
  Value memo =
      update_memo(update.target, update.report.old_blueprint_id, update.report.new_blueprint_id);
  memo.as_map().set(report_key, encode_report(update.report));

  // While it runs, the deployment may need what either plan does.
  const Strings before = capability_providers(store_, deployment, update.current);
  const Strings after = capability_providers(store_, deployment, {std::move(update.target), {}});
  if (before != after) {
    std::set<std::string> both{before.begin(), before.end()};
    both.insert(after.begin(), after.end());
    store_.deployments.set_uses(deployment.key, use_reason::capability, {both.begin(), both.end()});
  }
  return executions_.submit(caller, deployment,
                            {.workflow = "update",
                             .workflow_task = std::string{update_task},
                             .parameters = request.parameters},
                            request.run, memo);
}

UpdateReport UpdateService::report(const ExecutionRecord& update) const {
  const Value memo = store_.executions.first_memo(update.key);
  // A blueprint may declare `update` as a workflow, which is then started without a target.
  if (memo[report_key].is_null()) return {update.blueprint_id, update.blueprint_id};
  return decode_report(memo[report_key]);
}

}  // namespace tutti
