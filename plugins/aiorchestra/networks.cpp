#include <fmt/format.h>

#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/openstack/resources/attachments.hpp"

// Networks, subnets and routers. A subnet's `network_id` and `network_name` are its own, and its
// `link_id` is its network's id.

namespace tutti::aiorchestra {
namespace {

/// The router that we join the subnet to. One that it was joined to already is not ours to leave.
constexpr const char* joined_router = "_joined_router";

Map network_fields(Node& /*node*/) {
  return {{"admin_state_up", true}};
}

Map network_attributes(const Value& network) {
  return {{"network_name", network["name"]}, {"subnets", network["subnets"]}};
}

const NodeType network_type{kinds::network, "network_id", "network_name", network_fields,
                            network_attributes};

void create_network(Node& node) {
  Managed network{node, network_type};
  const Value object = network.obtain();
  if (network.is_adopted() && node.properties().flag("is_external") &&
      !object["router:external"].truthy()) {
    cloud::refuse(fmt::format("is_external is set, but {} is not external", network.name()));
  }
}

void link_to_network(Node& node) {
  const Instance target = node.target();
  if (!target.get("link_id").truthy()) return node.set("link_id", target.need("network_id"));
  node.set("link_id", target.get("link_id"));
  node.set("subnet_id", target.need("network_id"));
  node.set("ip_version", target.get("ip_version"));
}

Map subnet_fields(Node& node) {
  const cloud::Options properties = node.properties();
  Map fields = picked(properties.all(), "ip_version cidr gateway_ip dns_nameservers");
  fields.set("network_id", node.linked("link_id", "a network"));
  fields.set("enable_dhcp", properties.flag("dhcp_enabled", true));
  if (properties.has("start_ip") || properties.has("end_ip")) {
    const Map pool{{"start", properties.required("start_ip")},
                   {"end", properties.required("end_ip")}};
    fields.set("allocation_pools", List(1, pool));
  }
  return fields;
}

Map subnet_attributes(const Value& subnet) {
  const List& pools = list_of(subnet["allocation_pools"]);
  const Value pool = pools.empty() ? Value{} : pools.front();
  return overlaid(
      picked(subnet, "ip_version cidr enable_dhcp dns_nameservers gateway_ip host_routes"),
      {{"network_name", subnet["name"]},
       {"link_id", subnet["network_id"]},
       {"start_ip", pool["start"]},
       {"end_ip", pool["end"]}});
}

const NodeType subnet_type{kinds::subnet, "network_id", "network_name", subnet_fields,
                           subnet_attributes};

/// A network has started before its subnets are made, so they keep its attribute `subnets` true.
void update_network_of(Node& subnet) {
  const Value id = subnet.get("link_id");
  for (const InstanceContext::Related& related : subnet.context.relationships()) {
    const Instance network{*related.target};
    if (id.is_null() || network.get("network_id") != id) continue;
    const auto held = subnet.lock(network);
    if (const auto object = Collection{subnet.client(), kinds::network}.get(text(id))) {
      network.set("subnets", (*object)["subnets"]);
      subnet.attempt.context.checkpoint();
    }
  }
}

void create_subnet(Node& node) {
  Managed subnet{node, subnet_type};
  const std::string network = text(node.get("link_id"));
  const Value object = subnet.obtain();
  if (!network.empty() && object["network_id"] != network) {
    cloud::refuse(fmt::format("{} belongs to network '{}', not to the linked '{}'", subnet.name(),
                              text(object["network_id"]), network));
  }
  const std::string router = text(node.get("router_id"));
  if (!router.empty() && !router_has_subnet(node.client(), router, subnet.recorded_id())) {
    node.set(joined_router, router);
    node.attempt.context.checkpoint();
    add_router_interface(node.client(), router, subnet.recorded_id());
  }
  update_network_of(node);
}

void delete_subnet(Node& node) {
  Managed subnet{node, subnet_type};
  const std::string router = text(node.get(joined_router));
  if (!router.empty() && !subnet.recorded_id().empty()) {
    remove_router_interface(node.client(), router, subnet.recorded_id());
  }
  subnet.destroy();
  node.erase(joined_router);
  update_network_of(node);
}

void link_to_router(Node& node) {
  node.set("router_id", node.target().need("router_id"));
}

Map router_fields(Node& node) {
  const Value network = node.get("external_gateway_info")["network_id"];
  if (network.is_null()) return {};
  return {{"external_gateway_info", Map{{"network_id", network}}}};
}

const NodeType router_type{kinds::router, "router_id", "router_name", router_fields, every_field};

void link_to_gateway(Node& node) {
  node.set("external_gateway_info", Map{{"network_id", node.target().need("network_id")}});
}

}  // namespace

void add_network_operations(Operations& operations) {
  operations.add("net",
                 {{"network_create", create_network},
                  {"network_start", refresh<network_type>},
                  {"network_delete", destroy<network_type>},
                  {"link", link_to_network},
                  {"unlink", [](Node& node) { node.erase("link_id subnet_id ip_version"); }}});
  operations.add("subnet",
                 {{"subnet_create", create_subnet},
                  {"subnet_delete", delete_subnet},
                  {"link_subnet_to_router", link_to_router},
                  {"unlink_subnet_to_router", [](Node& node) { node.erase("router_id"); }}});
  operations.add("router", {{"router_create", create<router_type>},
                            {"router_start", refresh<router_type>},
                            {"router_delete", destroy<router_type>},
                            {"link_router_to_external_network", link_to_gateway},
                            {"unlink_router_from_external_network",
                             [](Node& node) { node.erase("external_gateway_info"); }}});
}

}  // namespace tutti::aiorchestra
