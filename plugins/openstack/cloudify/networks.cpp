#include <algorithm>

#include <fmt/format.h>

#include "plugins/common/ip_network.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

// Networks, subnets, ports, floating IPs and RBAC policies.

namespace tutti::openstack {
namespace {

Map network_fields(Node& node) {
  return node.body({{"admin_state_up", true}});
}

/// The body, with `key` naming the related network unless the blueprint gives it.
Map with_network(const Node& node, Map fields, const char* key) {
  if (fields.get(key).truthy()) return fields;
  const std::optional<Instance> network = node.only_related("network");
  if (!network) cloud::refuse(fmt::format("it needs a relationship to a network, or a '{}'", key));
  fields.set(key, network->id());
  return fields;
}

void verify_network(Node& node, const Value& existing) {
  const std::optional<Instance> network = node.only_related("network");
  if (!network || existing["network_id"] == network->id()) return;
  cloud::refuse(fmt::format("the existing {} is not on network '{}', but on '{}'", node.name(),
                            network->id(), text(existing["network_id"])));
}

Map subnet_fields(Node& node) {
  return with_network(node, node.body(), "network_id");
}

void validate_subnet(Node& node) {
  validate(node);
  const Map fields = node.body();
  const bool is_allotted =
      fields.get("subnetpool_id").truthy() || fields.get("use_default_subnetpool").truthy();
  const std::string cidr = text(fields.get("cidr"));
  if (cidr.empty() && (is_allotted || node.adoption() == Node::Adoption::always)) return;
  if (!IpNetwork::parse(cidr)) {
    cloud::refuse(fmt::format("'cidr' must be a range such as 10.0.0.0/24, not '{}'", cidr));
  }
}

bool cidr_holds(const std::string& cidr, const std::string& address) {
  const std::optional<IpNetwork> range = IpNetwork::parse(cidr);
  const std::optional<IpNetwork> point = IpNetwork::parse(address);
  return range && point && range->holds(point->address);
}

/// It joins the entry of the subnet that holds it, lest the port get two addresses there.
void add_fixed_address(const Node& node, List& entries, const std::string& address) {
  if (address.empty() || any_has(entries, "ip_address", address)) return;
  const auto is_its_place = [&](const Value& entry) {
    return !entry["ip_address"].truthy() && entry["subnet_id"].truthy() &&
           cidr_holds(text(node[kinds::subnet].at(text(entry["subnet_id"]))["cidr"]), address);
  };
  const auto place = std::ranges::find_if(entries, is_its_place);
  (place != entries.end() ? *place : entries.emplace_back(Map{}))
      .as_map()
      .set("ip_address", address);
}

Map port_fields(Node& node) {
  Map fields = node.body();
  const std::vector<Instance> subnets = node.related("subnet");
  if (!fields.get("network_id").truthy() && node.related("network").empty() && !subnets.empty()) {
    fields.set("network_id", node[kinds::subnet].at(subnets.front().id())["network_id"]);
  }
  List addresses = list_of(fields.get("fixed_ips"), "'fixed_ips'");
  for (const Instance& subnet : subnets) {
    if (!any_has(addresses, "subnet_id", subnet.id()))
      addresses.emplace_back(Map{{"subnet_id", subnet.id()}});
  }
  add_fixed_address(node, addresses, text(node.property("fixed_ip")));
  if (!addresses.empty()) fields.set("fixed_ips", addresses);
  Strings groups;
  for (const Instance& group : node.related("security_group")) groups.push_back(group.id());
  if (!groups.empty()) fields.set("security_groups", groups);
  return with_network(node, std::move(fields), "network_id");
}

Map port_facts(const Value& port) {
  const List& addresses = list_of(port["fixed_ips"]);
  return {{"fixed_ip_address", addresses.empty() ? Value{} : addresses.front()["ip_address"]},
          {"mac_address", port["mac_address"]}};
}

Map floating_ip_fields(Node& node) {
  Map fields = node.body();
  const Value name = take(fields, "floating_network_name");
  if (!fields.get("floating_network_id").truthy() && name.truthy()) {
    fields.set("floating_network_id", node[kinds::network].resolve(text(name)));
  }
  return with_network(node, std::move(fields), "floating_network_id");
}

/// What nova-network called a pool is an external network.
Map pooled_ip_fields(Node& node) {
  const Collection networks = node[kinds::network];
  const std::string pool = text(node.body().get("pool"));
  if (!pool.empty()) return {{"floating_network_id", networks.resolve(pool)}};
  const List external = networks.matching({{"router:external", true}});
  if (external.size() != 1) {
    cloud::refuse(fmt::format("it needs a 'pool', because the cloud has {} external networks",
                              external.size()));
  }
  return {{"floating_network_id", external.front()["id"]}};
}

Map floating_ip_facts(const Value& object) {
  return {{"floating_ip_address", object["floating_ip_address"]}};
}

Map policy_fields(Node& node) {
  Map fields = node.body();
  const std::vector<Instance> targets =
      node.targets_of("cloudify.openstack.rbac_policy_applied_to");
  if (targets.empty()) return fields;
  if (targets.size() > 1) cloud::refuse("a policy can be applied to one resource only");
  const Map& own = node.map_property("rbac_policy");
  if (own.get("object_id").truthy() || own.get("object_type").truthy()) {
    cloud::refuse("its object is given twice: in 'rbac_policy' and by a relationship");
  }
  return overlaid({{"object_type", targets.front().get("external_type")},
                   {"object_id", targets.front().required_id()}},
                  fields);
}

void find_and_delete(Node& node) {
  const Map fields = node.fields();
  if (fields.empty()) cloud::refuse("nothing says which policy to delete");
  // A later attempt must not move on to the next match.
  const Value policy = node.attempt.once("policy", [&] {
    const List found = node.collection.matching(fields);
    return found.empty() ? Value{} : found.front();
  });
  if (policy.is_null()) return node.log(LogLevel::info, "No policy matches");
  node.collection.remove(policy);
}

const NodeType network_type{.kind = kinds::network,
                            .name = "network",
                            .fields = network_fields,
                            .watched = "name admin_state_up mtu port_security_enabled"};
const NodeType subnet_type{
    .kind = kinds::subnet,
    .name = "subnet",
    .fields = subnet_fields,
    .verify = verify_network,
    .watched = "name gateway_ip enable_dhcp allocation_pools dns_nameservers host_routes"};
const NodeType port_type{
    .kind = kinds::port,
    .name = "port",
    .fields = port_fields,
    .verify = verify_network,
    .facts = port_facts,
    .erased = "fixed_ip_address mac_address",
    .watched = "name admin_state_up fixed_ips allowed_address_pairs port_security_enabled"};
const NodeType floating_ip_type{.kind = kinds::floating_ip,
                                .name = "floatingip",
                                .fields = floating_ip_fields,
                                .facts = floating_ip_facts,
                                .erased = "floating_ip_address"};
const NodeType pooled_ip_type{.kind = kinds::floating_ip,
                              .name = "floatingip",
                              .fields = pooled_ip_fields,
                              .facts = floating_ip_facts,
                              .erased = "floating_ip_address"};
const NodeType policy_type{kinds::rbac_policy, "rbac_policy", policy_fields};

}  // namespace

void add_network_operations(Operations& operations) {
  operations.add("neutron_plugin.network", network_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_networks", list}});
  operations.add("neutron_plugin.subnet", subnet_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate_subnet},
                  {"list_subnets", list}});
  operations.add("neutron_plugin.port", port_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_ports", list}});
  operations.add("neutron_plugin.floatingip", floating_ip_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_floatingips", list}});
  operations.add("nova_plugin.floatingip", pooled_ip_type,
                 {{"create", create}, {"delete", destroy}, {"creation_validation", validate}});
  operations.add("neutron_plugin.rbac_policy", policy_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_rbac_policies", list},
                  {"find_and_delete", find_and_delete}});
}

}  // namespace tutti::openstack
