// The workflows of several deployments at once.

#include "api/http/listing.hpp"
#include "api/routes/plan_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

struct Offer {
  Map fields;
  std::size_t blueprints = 0;
};

http::Response list(const Manager& manager, const http::Call& call) {
  const Deployments& deployments = manager.store.deployments;
  const Reach reach = call.caller.reach();
  const ListQuery asked = http::list_query(call);

  // Deployments of one blueprint have the same workflows, so one of each is read.
  const Tallies blueprints = deployments.summary(reach, asked, {"_blueprint"});
  OrderedMap<Offer> offers;
  for (const Tally& blueprint : blueprints) {
    ListQuery sample = asked;
    sample.filters.set("_blueprint", {std::to_string(blueprint.values[0].as_integer())});
    sample.sort.clear();
    sample.offset = 0;
    sample.size = 1;
    for (const auto& [id, key] : deployments.keys(reach, sample)) {
      const Plan plan = deployments.outline(key);
      const StateCounts states = manager.executions.state_counts(key);
      for (const auto& [name, workflow] : plan.workflows) {
        // The rules about instances have one answer only for one deployment.
        const bool may_run = blueprint.count == 1
                                 ? why_unavailable(plan, workflow, states).empty()
                                 : workflow.availability_rules.get("available") != Value{false};
        Offer& offer = offers[name];
        if (offer.blueprints++ == 0) offer.fields = show_workflow(name, workflow);
        offer.fields.set("is_available", offer.fields.get("is_available").truthy() ||
                                             (may_run && find_workflow(workflow.task)));
      }
    }
  }

  const bool common_only = call.options().flag("_common_only");
  std::vector<Map> items;
  for (auto& [name, offer] : offers) {
    if (!common_only || offer.blueprints == blueprints.size()) {
      items.push_back(std::move(offer.fields));
    }
  }
  const ListQuery paging{.sort = asked.sort, .offset = asked.offset, .size = asked.size};
  return http::list_response(call, paging, items, {"name", "plugin", "operation"});
}

}  // namespace

void add_workflow_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/workflows", [&](const http::Call& call) { return list(manager, call); });
}

}  // namespace tutti::api
