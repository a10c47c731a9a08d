#include <fmt/format.h>

#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/resources/attachments.hpp"

namespace tutti::openstack {
namespace {

/// Of the one related network that is external; empty if there is none.
std::string related_gateway(const Node& node) {
  std::string found;
  for (const Instance& network : node.related("network")) {
    if (!node[kinds::network].at(network.id())["router:external"].truthy()) continue;
    if (!found.empty()) cloud::refuse("it is related to two external networks, and can use one");
    found = network.id();
  }
  return found;
}

Map router_fields(Node& node) {
  Map fields = node.body();
  Map gateway = map_of(fields.get("external_gateway_info"), "'external_gateway_info'");
  std::string name = text(take(gateway, "network_name"));
  if (name.empty()) name = text(node.property("external_network"));
  const bool is_named = !name.empty() && !gateway.get("network_id").truthy();
  if (is_named) gateway.set("network_id", node[kinds::network].resolve(name));
  if (const std::string related = related_gateway(node); !related.empty()) {
    if (is_named && gateway.at("network_id") != related) {
      cloud::refuse(
          fmt::format("its external network is '{}', but it is related to another", name));
    }
    gateway.set("network_id", related);
  }
  fields.erase("external_gateway_info");
  if (gateway.contains("network_id")) fields.set("external_gateway_info", gateway);
  return fields;
}

void verify_router(Node& node, const Value& existing) {
  const std::string related = related_gateway(node);
  if (related.empty() || existing["external_gateway_info"]["network_id"] == related) return;
  cloud::refuse(
      fmt::format("the existing {} has no gateway on network '{}'", node.name(), related));
}

void update_router(Node& node) {
  if (node.args().empty())
    cloud::refuse("the input args must hold the changes, as {router: {...}}");
  const Value* wrapped = node.args().find("router");
  node.refresh(node.collection.update(
      node.subject(), wrapped != nullptr ? map_of(*wrapped, "'router'") : node.args()));
}

/// Routes are no resource of their own: the node stands for some of a router's.
void create_routes(Node& node) {
  const bool is_begun = node.get("external_type") == "routes";
  if (const std::optional<Value> router =
          node.adoption() == Node::Adoption::never ? std::nullopt : node.find_existing()) {
    node.remember(*router, true);
    return node.set("routes", (*router)["routes"]);
  }
  const List& routes = node.list_property("routes");
  if (routes.empty()) cloud::refuse("property 'routes' is empty");
  const std::vector<Instance> routers =
      node.targets_of("cloudify.openstack.route_connected_to_router");
  if (routers.empty() && node.key().empty()) {
    cloud::refuse("it needs a route_connected_to_router relationship, or a router's resource_id");
  }
  if (!is_begun) {
    node.remember(
        node.collection.at(routers.empty() ? node.subject() : routers.front().required_id()),
        false);
  }
  node.set("routes", routes);
  node.attempt.context.checkpoint();
  add_routes(node.client, node.id(), routes);
}

void delete_routes(Node& node) {
  if (!node.is_adopted() && !node.id().empty()) {
    remove_routes(node.client, node.id(), list_of(node.get("routes")));
  }
  node.erase_record();
}

/// Earlier releases' way to add routes, which blueprints map on a subnet's link to its router.
Value update_routes(Client& client) {
  const Call call{client};
  OperationContext& context = call.attempt.context;
  const Instance owner{context.source() != nullptr ? *context.source() : context.instance()};
  const bool is_router = owner.get("external_type") == "router";
  const Instance router =
      is_router || context.target() == nullptr ? owner : Instance{*context.target()};
  const List& routes = list_of(call.args().get("routes"), "'routes'");
  if (routes.empty()) cloud::refuse("the input args must hold 'routes'");
  owner.set("routes", routes);
  context.checkpoint();
  add_routes(client, router.required_id(), routes);
  return {};
}

const NodeType router_type{.kind = kinds::router,
                           .name = "router",
                           .fields = router_fields,
                           .verify = verify_router,
                           .watched = "name admin_state_up external_gateway_info"};
const NodeType routes_type{.kind = kinds::router, .name = "routes", .erased = "routes"};

}  // namespace

void add_router_operations(Operations& operations) {
  operations.add("neutron_plugin.router", router_type,
                 {{"create", create},
                  {"update", update_router},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_routers", list}});
  operations.add("neutron_plugin.router", routes_type,
                 {{"add_routes", create_routes}, {"delete_routes", delete_routes}});
  operations.add("neutron_plugin.router.update_routes", update_routes);
}

}  // namespace tutti::openstack
