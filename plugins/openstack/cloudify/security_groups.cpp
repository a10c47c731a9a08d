#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/common/ip_network.hpp"
#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/resources/rules.hpp"

namespace tutti::openstack {
namespace {

Map group_fields(Node& node) {
  Map fields = node.body();
  if (!fields.get("description").truthy()) fields.set("description", node.property("description"));
  return fields;
}

/// In Neutron's words, also if it is written in nova-network's.
Map rule_as_written(const Value& written) {
  if (!written.is_map()) cloud::refuse(fmt::format("a rule must be a map, not {}", text(written)));
  Map rule = written.as_map();
  rename(rule, {{"ip_protocol", "protocol"},
                {"from_port", "port_range_min"},
                {"to_port", "port_range_max"},
                {"cidr", "remote_ip_prefix"},
                {"group_id", "remote_group_id"}});
  if (const Value port = take(rule, "port"); !port.is_null()) {
    rule.set("port_range_min", port);
    rule.set("port_range_max", port);
  }
  for (const char* bound : {"port_range_min", "port_range_max"}) {
    if (text(rule.get(bound)) == "-1") rule.set(bound, nullptr);
  }
  return rule;
}

std::string group_of_node(const Node& node, const std::string& name) {
  std::vector<Instance> groups = node.related("security_group");
  std::erase_if(groups, [&](const Instance& group) { return group.node_name() != name; });
  if (groups.size() == 1) return groups.front().id();
  if (groups.empty() && name == node.node_name()) return node.id();
  cloud::refuse(
      fmt::format("a rule has the remote_group_node '{}', so it must be related to one instance of "
                  "that security group, not to {}",
                  name, groups.size()));
}

Map complete_rule(const Node& node, const Value& written) {
  Map rule = rule_as_written(written);
  const std::string of_node = text(take(rule, "remote_group_node"));
  const std::string by_name = text(take(rule, "remote_group_name"));
  std::string group = text(take(rule, "remote_group_id"));
  if (group.empty() && !of_node.empty()) group = group_of_node(node, of_node);
  if (group.empty() && !by_name.empty()) group = node.collection.resolve(by_name);

  const bool is_six =
      rule.get("ethertype") == "IPv6" || contains(text(rule.get("remote_ip_prefix")), ":");
  Map defaults{
      {"direction", "ingress"}, {"ethertype", is_six ? "IPv6" : "IPv4"}, {"protocol", "tcp"}};
  if (!rule.get("remote_address_group_id").truthy()) {
    defaults.set("remote_ip_prefix", is_six ? "::/0" : "0.0.0.0/0");
  }
  rule = overlaid(defaults, rule);
  if (is_one_of(ascii_lower(text(rule.at("protocol"))), "tcp udp sctp 6 17 132")) {
    rule = overlaid({{"port_range_min", 1}, {"port_range_max", 65535}}, rule);
  }
  if (!group.empty()) {
    rule.erase("remote_ip_prefix");
    rule.set("remote_group_id", group);
  }
  return without_nulls(rule);
}

void create_group(Node& node) {
  create(node);
  if (node.is_adopted()) return;
  node.undo_on_refusal([&] {
    List rules;
    for (const Value& rule : node.list_property("rules"))
      rules.emplace_back(complete_rule(node, rule));
    if (flag(node.property("disable_default_egress_rules"))) {
      node.attempt.do_once("closed " + node.id(), [&] {
        remove_egress_rules(node.client, node.collection.at(node.id()));
      });
    }
    node.refresh(add_rules(node.client, node.id(), rules));
  });
}

void validate_group(Node& node) {
  validate(node);
  for (const Value& rule : node.list_property("rules")) {
    const std::string prefix = text(rule_as_written(rule).get("remote_ip_prefix"));
    if (!prefix.empty() && !IpNetwork::parse(prefix)) {
      cloud::refuse(fmt::format("a rule has '{}' for a range such as 10.0.0.0/24", prefix));
    }
  }
}

const NodeType group_type{.kind = kinds::security_group,
                          .name = "security_group",
                          .fields = group_fields,
                          .watched = "name security_group_rules"};

}  // namespace

void add_security_group_operations(Operations& operations) {
  for (const char* module : {"neutron_plugin.security_group", "nova_plugin.security_group"}) {
    operations.add(
        module, group_type,
        {{"create", create_group}, {"delete", destroy}, {"creation_validation", validate_group}});
  }
  operations.add("neutron_plugin.security_group", group_type, {{"list_security_groups", list}});
}

}  // namespace tutti::openstack
