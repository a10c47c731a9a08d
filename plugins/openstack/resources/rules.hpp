#pragma once

#include <string>

#include "plugins/openstack/client/client.hpp"

// The rules of a security group, in Neutron's terms.

namespace tutti::openstack {

/// Adds those that the group lacks, and gives the group as it is then.
Value add_rules(Client& client, const std::string& group, const List& rules);

void remove_egress_rules(Client& client, const Value& group);

/// What a rule lets through, without its ids, times and nulls.
[[nodiscard]] Map essence_of(const Value& rule);

}  // namespace tutti::openstack
