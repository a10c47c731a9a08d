#include "workflows/manager/update_service.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/fleet/schedule_service.hpp"
#include "workflows/manager/binding.hpp"
#include "workflows/manager/dependencies.hpp"
#include "workflows/manager/deployment_service.hpp"
#include "workflows/manager/names.hpp"
#include "workflows/scheduler/preflight.hpp"

namespace tutti {
namespace {

/// The report rides in the execution's first memo, so both are stored in one transaction.
constexpr const char* report_key = "report";

Value encode_report(const UpdateReport& report) {
  return Map{{"old_blueprint_id", report.old_blueprint_id},
             {"new_blueprint_id", report.new_blueprint_id},
             {"old_inputs", report.old_inputs},
             {"new_inputs", report.new_inputs},
             {"steps", report.changes.steps},
             {"new_labels", report.new_labels},
             {"new_schedules", report.new_schedules},
             {"dropped_schedules", report.dropped_schedules}};
}

UpdateReport decode_report(const Value& value) {
  const auto list = [&](const char* key) { return value[key].truthy() ? value[key] : List{}; };
  return {value["old_blueprint_id"].as_string(), value["new_blueprint_id"].as_string(),
          value["old_inputs"].as_map(),          value["new_inputs"].as_map(),
          {.steps = value["steps"].as_list()},   list("new_labels").as_list(),
          list("new_schedules").as_list(),       list("dropped_schedules").as_strings()};
}

Map merged_inputs(const Plan& current, const Plan& target, const Map& given) {
  Map inputs = current.input_values;
  inputs.erase_if([&](const Map::Entry& input) {
    const bool was_left_out = input.second.is_null() && !current.inputs.get(input.first).required;
    return was_left_out || !target.inputs.contains(input.first);
  });
  for (const auto& [name, value] : given) inputs.set(name, value);
  return inputs;
}

/// With the error code that Cloudify's clients know.
void require_executors(const UpdatePreview& changes, const Registry& registry) {
  for (const Value& operation : changes.operations) {
    const std::string& task = operation["implementation"].as_string();
    if (registry.find(task)) continue;
    throw invalid(fmt::format("no executor serves '{}', which node '{}' needs for {}", task,
                              operation["node_id"].as_string(), operation["operation"].as_string()),
                  "deployment_plugin_not_found");
  }
}

/// Labels are only added. A schedule is replaced if its declaration has changed.
UpdateIntent intent_of(Store& store, const Caller& caller, const DeploymentRecord& deployment,
                       const Plan& current, const Topology& target, UpdateReport& report) {
  UpdateIntent intent{.based_on = deployment.updated_at,
                      .reshapes = report.changes.outdates_graphs};
  for (Label& label : read_labels(declared_labels(store, deployment, target), caller.ownership())) {
    if (contains(label_values(deployment.labels, label.key), label.value)) continue;
    if (label.key == parent_label) require_parent(store, caller, label.value);
    report.new_labels.emplace_back(Map{{"key", label.key}, {"value", label.value}});
    intent.labels.push_back(std::move(label));
  }

  const Value& before = current.deployment_settings.get("default_schedules");
  const Value& after = target.plan().deployment_settings.get("default_schedules");
  for (const std::string& id : before.is_map() ? before.as_map().keys() : Strings{}) {
    if (after[id] != before[id]) report.dropped_schedules.push_back(id);
  }
  intent.dropped_schedules = report.dropped_schedules;
  Plan changed{.workflows = target.plan().workflows};
  Map declared = after.is_map() ? after.as_map() : Map{};
  declared.erase_if([&](const Map::Entry& entry) { return entry.second == before[entry.first]; });
  changed.deployment_settings.set("default_schedules", declared);
  intent.schedules = declared_schedules(changed, caller.ownership());
  for (auto& [id, schedule] : declared) {
    schedule.as_map().set("id", id);
    report.new_schedules.push_back(std::move(schedule));
  }
  return intent;
}

}  // namespace

struct UpdateService::Prepared {
  DeploymentRecord deployment;
  Topology target;  ///< Without instances.
  UpdateReport report;
  UpdateIntent intent;
};

UpdateService::Prepared UpdateService::work_out(const Caller& caller,
                                                const UpdateRequest& request) const {
  DeploymentRecord deployment = store_.deployments.get(caller.reach(), request.deployment_id);
  const std::string blueprint_id = request.blueprint_id.value_or(deployment.blueprint_id);
  // Whoever may update a deployment may keep it on its blueprint, even a private one.
  const BlueprintRecord blueprint = store_.blueprints.get(blueprint_id == deployment.blueprint_id
                                                              ? Reach{caller.tenant}.with_globals()
                                                              : caller.usable(),
                                                          blueprint_id);
  const Topology current = store_.deployments.topology(deployment.key);
  Plan target = store_.blueprints.plan(blueprint.key);
  const Map inputs = merged_inputs(current.plan(), target, request.inputs);
  target = bind_in_tenant(
      store_, caller.usable(), std::move(target), inputs,
      request.runtime_only_evaluation.value_or(current.plan().runtime_only_evaluation));
  UpdateReport report{deployment.blueprint_id, blueprint.id, current.plan().input_values,
                      target.input_values, preview_update(current, target, request.parameters)};
  // The scheduler looks only one stage ahead, and would find out with the old nodes already gone.
  require_executors(report.changes, registry_);
  for (const UpdatePreview::Stage& stage : std::exchange(report.changes.stages, {})) {
    check_before_running(stage.graph, stage.topology, registry_, [&] {
      const std::string& id = stage.uses_new_blueprint ? blueprint.id : deployment.blueprint_id;
      return folders_.blueprint(store_.blueprints.get(Reach{caller.tenant}.with_globals(), id));
    });
  }
  Topology next{std::move(target), {}};
  UpdateIntent intent = intent_of(store_, caller, deployment, current.plan(), next, report);
  intent.blueprint = blueprint.key;
  return {std::move(deployment), std::move(next), std::move(report), std::move(intent)};
}

UpdateReport UpdateService::preview(const Caller& caller, const UpdateRequest& request) const {
  return work_out(caller, request).report;
}

ExecutionRecord UpdateService::start(const Caller& caller, const UpdateRequest& request) {
  return executions_.submit(prepare(caller, request));
}

Submission UpdateService::prepare(const Caller& caller, const UpdateRequest& request) const {
  Prepared update = work_out(caller, request);
  const DeploymentRecord& deployment = update.deployment;
  if (!request.run.ignore_dependents) {
    require_no_dependents(store_, deployment, executions_.owner(deployment, request.run.parent),
                          "update");
  }
  Value memo = update_memo(update.target.plan(), update.report.old_blueprint_id,
                           update.report.new_blueprint_id);
  memo.as_map().set(report_key, encode_report(update.report));

  update.intent.providers = capability_providers(store_, deployment, update.target);
  Submission submission = submission_of(caller, deployment,
                                        {.workflow = "update",
                                         .workflow_task = std::string{update_task},
                                         .parameters = request.parameters},
                                        request.run);
  submission.memo = std::move(memo);
  submission.update = std::make_shared<UpdateIntent>(std::move(update.intent));
  return submission;
}

UpdateReport UpdateService::report(const ExecutionRecord& update) const {
  const Value memo = store_.executions.first_memo(update.key);
  // A blueprint may declare `update` as a workflow, which is then started without a target.
  if (memo[report_key].is_null()) return {update.blueprint_id, update.blueprint_id};
  return decode_report(memo[report_key]);
}

}  // namespace tutti
