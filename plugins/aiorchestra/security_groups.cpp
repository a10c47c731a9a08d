#include <fmt/format.h>

#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/openstack/resources/rules.hpp"

namespace tutti::aiorchestra {
namespace {

constexpr const char* rule_list = "security_group_rules";
constexpr const char* group_list = "security_groups";

Map group_fields(Node& node) {
  const std::string usual = fmt::format("The security group of the node {}", node.name());
  return {{"description", node.properties().text("description", usual)}};
}

const NodeType group_type{kinds::security_group, "security_group_id", "security_group_name",
                          group_fields};

void create_group(Node& node) {
  Managed group{node, group_type};
  group.obtain();
  const List rules = list_of(node.get(rule_list));
  if (!rules.empty()) add_rules(node.client(), group.recorded_id(), rules);
}

void connect_rule(Node& node) {
  const Map rule =
      picked(node.target().properties().all(),
             "direction ethertype protocol port_range_min port_range_max remote_ip_prefix");
  node.set_share(rule_list, List(1, without_nulls(rule)));
}

void join_group(Node& node) {
  node.set_share(group_list, List(1, node.target().need("security_group_id")));
}

}  // namespace

void add_security_group_operations(Operations& operations) {
  operations.add(
      "security_group",
      {{"security_group_create", create_group},
       {"security_group_delete", destroy<group_type>},
       {"connect_security_groups_rule", connect_rule},
       {"disconnect_security_groups_rule", [](Node& node) { node.set_share(rule_list, {}); }},
       {"link_security_groups_to_port", join_group},
       {"unlink_security_groups_from_port", [](Node& node) { node.set_share(group_list, {}); }}});
}

}  // namespace tutti::aiorchestra
