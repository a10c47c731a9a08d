#include <algorithm>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/plan_fields.hpp"
#include "api/routes/routes.hpp"
#include "core/text.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/manager/dependencies.hpp"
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

/// Some of the deployments under another.
struct Descendants {
  std::size_t count = 0;
  std::string worst_status;

  void add(const std::string& status) {
    static const Strings best_first{"", "good", "in_progress", "requires_attention"};
    const auto rank = [](const std::string& name) {
      return std::find(best_first.begin(), best_first.end(), name);
    };
    ++count;
    if (rank(status) > rank(worst_status)) worst_status = status;
  }
};

struct Family {
  Descendants services;
  Descendants environments;

  void add_children(const Store& store, const DeploymentRecord& parent, bool at_any_depth) {
    for (const std::string& id : children_of(store, parent.key)) {
      const auto child = store.deployments.find(parent.ownership.tenant, id);
      // One that is older had a parent of the same name, and could close a cycle.
      if (!child || child->key < parent.key) continue;
      const bool is_environment =
          contains(label_values(child->labels, "csys-obj-type"), "environment");
      (is_environment ? environments : services).add(child->status);
      if (at_any_depth) add_children(store, *child, true);
    }
  }
};

struct ShowDeployment {
  const Manager& manager;
  bool with_workflows = true;
  bool all_sub_deployments = true;

  Map operator()(const DeploymentRecord& deployment, const Selection& selection) const {
    const Strings environment_types = label_values(deployment.labels, "csys-env-type");
    Map fields = with_ownership(
        {{"id", deployment.id},
         {"blueprint_id", deployment.blueprint_id},
         {"display_name", deployment.display_name},
         {"description", or_null(deployment.description)},
         {"updated_at", show_time(deployment.updated_at)},
         {"labels", show_labels(deployment.labels)},
         {"create_execution", deployment.create_execution},
         {"latest_execution", deployment.latest.id},
         {"latest_execution_status", summary_of(deployment.latest.status)},
         {"latest_execution_workflow_id", deployment.latest.workflow},
         {"latest_execution_total_operations", deployment.latest.total_operations},
         {"latest_execution_finished_operations", deployment.latest.finished_operations},
         {"installation_status", deployment.installation_status},
         {"deployment_status", deployment.status},
         {"environment_type", environment_types.empty() ? "" : environment_types.front()},
         {"site_name", nullptr},
         {"deployment_groups", List{}},
         {"permalink", nullptr}},
        deployment.ownership);
    add_plan(fields, deployment, selection);
    add_family(fields, deployment, selection);

    std::optional<Health> health;
    if (selection.names({"drifted_instances", "unavailable_instances"})) {
      health = health_of(manager.store.deployments.topology(deployment.key));
    }
    fields.set("drifted_instances", health ? Value{health->drifted} : Value{});
    fields.set("unavailable_instances", health ? Value{health->unavailable} : Value{});
    return fields;
  }

 private:
  void add_plan(Map& fields, const DeploymentRecord& deployment, const Selection& selection) const {
    const bool wanted = selection.wants({"inputs", "outputs", "capabilities", "workflows", "groups",
                                         "scaling_groups", "policy_types", "policy_triggers",
                                         "resource_tags", "runtime_only_evaluation"});
    const Plan plan = wanted ? manager.store.deployments.outline(deployment.key) : Plan{};
    fields.set("inputs", plan.input_values);
    fields.set("outputs", show_outputs(plan.outputs));
    fields.set("capabilities", show_outputs(plan.capabilities));
    fields.set("groups", show_groups(plan));
    fields.set("scaling_groups", show_scaling_groups(plan));
    fields.set("policy_types", plan.policy_types);
    fields.set("policy_triggers", plan.policy_triggers);
    fields.set("resource_tags", plan.resource_tags);
    fields.set("runtime_only_evaluation", plan.runtime_only_evaluation);
    const bool shows_workflows =
        with_workflows ? selection.wants({"workflows"}) : selection.names({"workflows"});
    fields.set("workflows", shows_workflows ? workflows_of(deployment, plan) : Value{});
  }

  [[nodiscard]] Value workflows_of(const DeploymentRecord& deployment, const Plan& plan) const {
    const StateCounts states = manager.executions.state_counts(deployment.key);
    List workflows;
    for (const auto& [name, workflow] : plan.workflows) {
      Map fields = show_workflow(name, workflow);
      fields.set("is_available",
                 find_workflow(workflow.task) && why_unavailable(plan, workflow, states).empty());
      workflows.emplace_back(std::move(fields));
    }
    return workflows;
  }

  void add_family(Map& fields, const DeploymentRecord& deployment,
                  const Selection& selection) const {
    Family family;
    if (selection.wants({"has_sub_deployments", "sub_services_count", "sub_services_status",
                         "sub_environments_count", "sub_environments_status"})) {
      family.add_children(manager.store, deployment, all_sub_deployments);
    }
    fields.set("has_sub_deployments", family.services.count + family.environments.count > 0);
    fields.set("sub_services_count", family.services.count);
    fields.set("sub_services_status", or_null(family.services.worst_status));
    fields.set("sub_environments_count", family.environments.count);
    fields.set("sub_environments_status", or_null(family.environments.worst_status));
  }
};

http::Response create(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  if (body["site_name"].truthy()) throw not_found("site", body.required_text("site_name"));
  const CreateRequest request{.id = call.id,
                              .blueprint_id = body.required_text("blueprint_id"),
                              .inputs = body.map("inputs"),
                              .display_name = body.text("display_name"),
                              .visibility = body.text("visibility").value_or(""),
                              .labels = body.list("labels"),
                              .runtime_only_evaluation = body.flag("runtime_only_evaluation")};
  return http::item_response(call, manager.deployments.create(call.caller, request),
                             ShowDeployment{manager}, 201);
}

http::Response edit(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  DeploymentRecord deployment = manager.store.deployments.get(call.caller.reach(), call.id);
  for (const char* name : {"blueprint_id", "description", "inputs", "outputs", "capabilities",
                           "workflows", "groups", "scaling_groups", "resource_tags"}) {
    if (!body.has(name)) continue;
    throw conflict(std::string{"'"} + name +
                   "' is already set; change it with a deployment update");
  }
  apply_common_edits(body, "display_name", call.caller, manager.store, deployment.ownership,
                     deployment.labels);
  deployment.display_name = body.text("display_name").value_or(deployment.display_name);
  manager.deployments.save_details(deployment);
  return http::item_response(call, manager.store.deployments.get(deployment.key),
                             ShowDeployment{manager});
}

}  // namespace

void add_deployment_routes(http::Router& router, Manager& manager) {
  const auto named = [&manager](const Call& call) {
    return manager.store.deployments.get(call.caller.reach(), call.id);
  };
  router.add("GET", "/deployments", [&manager](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query,
                               manager.store.deployments.list(call.caller.reach(), query),
                               ShowDeployment{manager, call.options().flag("_get_data")});
  });
  router.add("GET", "/deployments/{id}", [&manager, named](const Call& call) {
    const bool all = call.options().boolean("all_sub_deployments").value_or(true);
    return http::item_response(call, named(call), ShowDeployment{manager, true, all});
  });
  router.add("GET", "/deployments/{id}/outputs", [&manager, named](const Call& call) {
    return http::json_response(
        Map{{"deployment_id", call.id}, {"outputs", manager.deployments.outputs(named(call))}});
  });
  router.add("GET", "/deployments/{id}/capabilities", [&manager, named](const Call& call) {
    return http::json_response(
        Map{{"deployment_id", call.id},
            {"capabilities", manager.deployments.capabilities(named(call))}});
  });
  router.add("PUT", "/deployments/{id}",
             [&manager](const Call& call) { return create(manager, call); });
  for (const char* path : {"/deployments/{id}", "/deployments/{id}/set-visibility"}) {
    router.add("PATCH", path, [&manager](const Call& call) { return edit(manager, call); });
  }
  router.add("DELETE", "/deployments/{id}", [&manager, named](const Call& call) {
    const http::Fields options = call.options();
    manager.deployments.remove(named(call), {options.flag("force"), options.flag("recursive")});
    return http::Response{204};
  });
}

}  // namespace tutti::api
