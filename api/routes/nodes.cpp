#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/evaluator.hpp"
#include "api/routes/plan_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/manager/health.hpp"

namespace tutti::api {
namespace {

struct ShowNode {
  Evaluator& evaluator;
  Scope scope;
  const Deployments& deployments;
  mutable std::map<Key, std::vector<Instance>> checked_instances;

  Map operator()(const NodeRecord& record, const http::Selection& selection) const {
    const DeploymentRef& deployment = record.deployment;
    Map fields = with_ownership(show_node(record.node), deployment.ownership);
    fields.set("deployment_id", deployment.id);
    fields.set("deployment_display_name", deployment.display_name);
    fields.set("blueprint_id", deployment.blueprint_id);
    fields.set("actual_number_of_instances", record.instance_count);
    fields.set("actual_planned_number_of_instances", record.instance_count);
    evaluator.evaluate_in(fields["properties"], deployment.key, scope);

    std::optional<Health> health;
    if (selection.wants({"drifted_instances", "unavailable_instances"})) {
      health.emplace();
      const auto [checked, is_new] = checked_instances.try_emplace(deployment.key);
      if (is_new) {
        checked->second = deployments.details({}, {deployment.key}, {.checked = true})[0].checked;
      }
      for (const Instance& instance : checked->second) {
        if (instance.node == record.node.name) health->count(instance);
      }
    }
    fields.set("drifted_instances", health ? Value{health->drifted} : Value{});
    fields.set("unavailable_instances", health ? Value{health->unavailable} : Value{});
    return fields;
  }
};

}  // namespace

void add_node_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/nodes", [&](const http::Call& call) {
    const ListQuery query = http::list_query(call);
    Evaluator evaluator{manager.store, call};
    const Scope scope{call.options().text("_instance_context").value_or("")};
    return http::list_response(call, query,
                               manager.store.instances.list_nodes(call.caller.reach(), query),
                               ShowNode{evaluator, scope, manager.store.deployments});
  });
}

}  // namespace tutti::api
