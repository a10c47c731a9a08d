#include "api/routes/deployment_fields.hpp"

#include "api/routes/common_fields.hpp"
#include "api/routes/plan_fields.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/manager/health.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Selection;

std::string_view summary_of(ExecutionStatus status) {
  if (status == ExecutionStatus::terminated) return "completed";
  return has_ended(status) ? to_string(status) : "in_progress";
}

DeploymentDetails::Wanted wanted_details(const Call& call) {
  const Selection selection{call};
  return {
      .plan = selection.wants({"inputs", "outputs", "capabilities", "groups", "scaling_groups",
                               "policy_types", "policy_triggers", "resource_tags",
                               "runtime_only_evaluation"}),
      .checked = selection.wants({"drifted_instances", "unavailable_instances"}),
      .groups = selection.wants({"deployment_groups"}),
      .family = selection.wants({"has_sub_deployments", "sub_services_count", "sub_services_status",
                                 "sub_environments_count", "sub_environments_status"}),
      .at_any_depth = call.options().boolean("all_sub_deployments").value_or(true)};
}

Map show(const DeploymentRecord& deployment, DeploymentDetails& details) {
  const Strings environment_types = label_values(deployment.labels, "csys-env-type");
  Health health;
  for (const Instance& instance : details.checked) health.count(instance);
  Map fields = with_ownership(
      {{"id", deployment.id},
       {"blueprint_id", deployment.blueprint_id},
       {"display_name", deployment.display_name},
       {"description", or_null(deployment.description)},
       {"updated_at", show_time(deployment.updated_at)},
       {"create_execution", deployment.create_execution},
       {"latest_execution", deployment.latest.id},
       {"latest_execution_status", summary_of(deployment.latest.status)},
       {"latest_execution_workflow_id", deployment.latest.workflow},
       {"latest_execution_total_operations", deployment.latest.total_operations},
       {"latest_execution_finished_operations", deployment.latest.finished_operations},
       {"installation_status", deployment.installation_status},
       {"deployment_status", deployment.status},
       {"environment_type", environment_types.empty() ? "" : environment_types.front()},
       {"site_name", or_null(deployment.site_name)},
       {"deployment_groups", details.groups},
       {"permalink", nullptr},
       {"has_sub_deployments", details.services.count + details.environments.count > 0},
       {"sub_services_count", details.services.count},
       {"sub_services_status", or_null(details.services.worst_status)},
       {"sub_environments_count", details.environments.count},
       {"sub_environments_status", or_null(details.environments.worst_status)},
       {"drifted_instances", health.drifted},
       {"unavailable_instances", health.unavailable}},
      deployment.ownership);

  Plan& plan = details.plan;
  fields.set("labels", show_labels(deployment.labels));
  fields.set("outputs", show_outputs(plan.outputs));
  fields.set("capabilities", show_outputs(plan.capabilities));
  fields.set("groups", show_groups(plan));
  fields.set("scaling_groups", show_scaling_groups(plan));
  fields.set("inputs", std::move(plan.input_values));
  fields.set("policy_types", std::move(plan.policy_types));
  fields.set("policy_triggers", std::move(plan.policy_triggers));
  fields.set("resource_tags", std::move(plan.resource_tags));
  fields.set("runtime_only_evaluation", plan.runtime_only_evaluation);
  fields.set("workflows", nullptr);
  return fields;
}

List show_workflows(const Manager& manager, Key deployment) {
  const Plan plan = manager.store.deployments.outline(deployment);
  const StateCounts states = manager.executions.state_counts(deployment);
  List workflows;
  for (const auto& [name, workflow] : plan.workflows) {
    Map fields = show_workflow(name, workflow);
    fields.set("is_available",
               find_workflow(workflow.task) && why_unavailable(plan, workflow, states).empty());
    workflows.emplace_back(std::move(fields));
  }
  return workflows;
}

}  // namespace

http::Response deployment_response(const Manager& manager, const Call& call,
                                   const DeploymentRecord& deployment, int status) {
  std::vector<DeploymentDetails> details = manager.store.deployments.details(
      call.caller.reach(), {deployment.key}, wanted_details(call));
  Map fields = show(deployment, details.front());
  const Selection selection{call};
  if (selection.wants({"workflows"})) {
    fields.set("workflows", show_workflows(manager, deployment.key));
  }
  return http::json_response(selection.apply(std::move(fields)), status);
}

http::Response deployments_response(const Manager& manager, const Call& call) {
  const Deployments& deployments = manager.store.deployments;
  const Reach reach = call.caller.reach();
  const ListQuery query = http::list_query(call);
  const Page<DeploymentRecord> page = deployments.list(reach, query);

  std::vector<Key> keys;
  keys.reserve(page.items.size());
  for (const DeploymentRecord& deployment : page.items) keys.push_back(deployment.key);
  std::vector<DeploymentDetails> details = deployments.details(reach, keys, wanted_details(call));
  if (details.empty()) details.emplace_back();  // for the record that `_include` is checked on

  const bool all_data = call.options().flag("_get_data");
  std::size_t next = 0;
  return http::list_response(
      call, query, page, [&](const DeploymentRecord& deployment, const Selection& selection) {
        Map fields = show(deployment, details[next++]);
        if (all_data ? selection.wants({"workflows"}) : selection.names({"workflows"})) {
          fields.set("workflows", show_workflows(manager, deployment.key));
        }
        return fields;
      });
}

}  // namespace tutti::api
