#include "plugins/openstack/resources/rules.hpp"

#include <algorithm>

#include "plugins/openstack/resources/collection.hpp"

namespace tutti::openstack {

Value add_rules(Client& client, const std::string& group, const List& rules) {
  const Collection all_rules{client, kinds::security_group_rule};
  for (const Value& rule : rules) {
    Request request =
        all_rules.creation(overlaid(map_of(rule, "a rule"), {{"security_group_id", group}}));
    request.repeatable = true;
    const Reply reply = client.send(request);
    if (reply.error_type() != "SecurityGroupRuleExists") reply.require();
  }

  // Neutron takes a rule twice if the request of a killed attempt is still under way.
  Value object = Collection{client, kinds::security_group}.at(group);
  List distinct;
  for (const Value& rule : list_of(object["security_group_rules"])) {
    const auto is_twin = [&](const Value& other) { return essence_of(other) == essence_of(rule); };
    if (std::ranges::any_of(distinct, is_twin)) {
      all_rules.remove(rule);
    } else {
      distinct.push_back(rule);
    }
  }
  object.as_map().set("security_group_rules", distinct);
  return object;
}

void remove_egress_rules(Client& client, const Value& group) {
  for (const Value& rule : list_of(group["security_group_rules"])) {
    if (rule["direction"] == "egress") Collection{client, kinds::security_group_rule}.remove(rule);
  }
}

Map essence_of(const Value& rule) {
  Map essence = without_nulls(map_of(rule));
  essence.erase_if([](const Map::Entry& entry) {
    return !entry.first.starts_with("remote_") &&
           !is_one_of(entry.first, "direction ethertype protocol port_range_min port_range_max");
  });
  return essence;
}

}  // namespace tutti::openstack
