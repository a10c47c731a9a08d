#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/manager/health.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show(const InstanceRecord& record, const http::Selection& /*selection*/) {
  const Instance& instance = record.instance;
  List groups;
  for (const GroupInstance& group : instance.scaling_groups) {
    groups.emplace_back(Map{{"name", group.name}, {"id", group.id}});
  }
  return with_ownership({{"id", instance.id},
                         {"node_id", instance.node},
                         {"deployment_id", record.deployment.id},
                         {"host_id", instance.host},
                         {"index", instance.index},
                         {"state", instance.state},
                         {"version", record.version},
                         {"runtime_properties", record.runtime_properties},
                         {"system_properties", instance.system_properties},
                         {"relationships", record.relationships},
                         {"scaling_groups", std::move(groups)},
                         {"has_configuration_drift", has_drift(instance)},
                         {"is_status_check_ok", is_status_ok(instance)}},
                        record.deployment.ownership);
}

InstanceRecord named_instance(const Store& store, const Call& call) {
  const ListQuery query{
      .filters = {{"id", {call.id}}, {"deployment_id", call.query.get("deployment_id")}}};
  Page<InstanceRecord> found = store.instances.list(call.caller.reach(), query);
  if (found.items.empty()) throw not_found("node instance", call.id);
  if (found.items.size() > 1) {
    throw Error{
        Error::Kind::conflict,
        fmt::format("several deployments have an instance '{}': give 'deployment_id'", call.id),
        "ambiguous_name"};
  }
  return std::move(found.items.front());
}

http::Response edit(Store& store, const Call& call) {
  const http::Fields body = call.body();
  InstanceEdit changes{.version = body.integer("version", 0), .state = body.text("state")};
  if (!changes.version) throw invalid("'version' is required");
  if (call.options().flag("force")) changes.version.reset();
  if (changes.state) check_id("'state'", *changes.state);
  if (body.has("runtime_properties")) changes.runtime_properties = body.map("runtime_properties");
  if (body.has("system_properties")) changes.system_properties = body.map("system_properties");
  const Key deployment = named_instance(store, call).deployment.key;
  return http::item_response(call, store.instances.edit(deployment, call.id, changes), show);
}

}  // namespace

void add_node_instance_routes(http::Router& router, Manager& manager) {
  Store& store = manager.store;
  router.add("GET", "/node-instances", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, store.instances.list(call.caller.reach(), query), show);
  });
  router.add("GET", "/node-instances/{id}", [&](const Call& call) {
    return http::item_response(call, named_instance(store, call), show);
  });
  router.add("PATCH", "/node-instances/{id}", [&](const Call& call) { return edit(store, call); });
}

}  // namespace tutti::api
