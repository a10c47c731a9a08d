#include "engine/cloudify/library/later_types.hpp"

#include <algorithm>
#include <initializer_list>

namespace tutti {
namespace {

/// Whether `name` is `prefix`, then one of `stems`, then anything.
bool begins(std::string_view name, std::string_view prefix,
            std::initializer_list<std::string_view> stems) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return std::any_of(stems.begin(), stems.end(),
                     [name](std::string_view stem) { return name.starts_with(stem); });
}

bool is_later_gcp_type(std::string_view type) {
  return begins(type, "cloudify.", {"nodes.gcp.", "relationships.gcp.", "gcp.project"}) ||
         begins(type, "cloudify.gcp.nodes.",
                {"Access",        "Acknowledge",   "Address",      "DNS",        "ForwardingRule",
                 "Gcp",           "GlobalAddress", "IAM.",         "Kubernetes", "Logging",
                 "PolicyBinding", "PullRequest",   "Region",       "Route",      "Snapshot",
                 "StackDriver",   "SubNetwork",    "Subscription", "Topic",      "VPC",
                 "project"}) ||
         begins(type, "cloudify.gcp.relationships.",
                {"contained_in_network", "dns_record_", "forwarding_rule_",
                 "instance_contained_in_network", "instance_remove_access_config", "subscription_",
                 "uses_as_region_backend", "vpn_"});
}

}  // namespace

std::string later_generation_hint(std::string_view type) {
  if (begins(type, "cloudify.",
             {"nodes.openstack.", "relationships.openstack.", "types.openstack."})) {
    return "this type belongs to the OpenStack plugin 3.x; Tutti bundles the types of 2.x, whose "
           "names begin with 'cloudify.openstack.'";
  }
  if (is_later_gcp_type(type)) {
    return "this type belongs to a later release of the GCP plugin than the one Tutti bundles";
  }
  if (begins(type, "cloudify.", {"nodes.vcloud.", "relationships.vcloud."})) {
    return "this type belongs to a later vCloud plugin; Tutti bundles the types of 1.3, whose "
           "names begin with 'cloudify.vcloud.'";
  }
  return {};
}

}  // namespace tutti
