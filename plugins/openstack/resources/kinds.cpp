#include "plugins/openstack/resources/kinds.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/openstack/resources/collection.hpp"

namespace tutti::openstack::kinds {
namespace {

using Introductions = std::initializer_list<std::pair<const char*, int>>;

/// The first microversion that knows all the fields that are present.
int needed_for(const Value& fields, Introductions introductions) {
  int version = 0;
  for (const auto& [field, since] : introductions) {
    if (fields.find(field) != nullptr) version = std::max(version, since);
  }
  return version;
}

int server_version(Map& fields, int configured) {
  int version = std::max(configured, needed_for(fields, {{"description", 19},
                                                         {"tags", 52},
                                                         {"trusted_image_certificates", 63},
                                                         {"host", 74},
                                                         {"hypervisor_hostname", 74},
                                                         {"hostname", 90}}));
  if (fields.get("networks").is_string()) version = std::max(version, 37);
  for (const char* devices : {"networks", "block_device_mapping_v2"}) {
    if (!fields.get(devices).is_list()) continue;
    for (const Value& device : fields.at(devices).as_list()) {
      version = std::max(version, needed_for(device, {{"tag", 42}, {"volume_type", 67}}));
    }
  }
  if (version >= 37 && !fields.contains("networks")) fields.set("networks", "auto");
  return version;
}

int keypair_version(Map& fields, int /*configured*/) {
  return needed_for(fields, {{"type", 2}, {"user_id", 10}});
}

int server_group_version(Map& fields, int /*configured*/) {
  if (!fields.contains("policy") && !fields.contains("rules")) {
    return contains(to_json(fields.get("policies")), "soft-") ? 15 : 0;
  }
  const Value policies = take(fields, "policies");
  if (!fields.contains("policy") && policies.truthy()) {
    fields.set("policy", list_of(policies, "'policies'").front());
  }
  return 64;
}

int flavor_version(Map& fields, int /*configured*/) {
  return needed_for(fields, {{"description", 55}});
}

int volume_version(Map& fields, int /*configured*/) {
  return needed_for(fields, {{"group_id", 13}, {"backup_id", 47}});
}

void remove_hosts(const Collection& aggregates, const Value& object) {
  for (const Value& host : list_of(object["hosts"])) {
    aggregates.act(text(object["id"]), "remove_host", Map{{"host", host}}).require(404);
  }
}

void unprotect(const Collection& images, const Value& object) {
  if (object["protected"].truthy()) images.update(text(object["id"]), {{"protected", false}});
}

}  // namespace

// Nova

const Kind server{.noun = "server",
                  .service = Service::nova,
                  .path = "/servers",
                  .singular = "server",
                  .plural = "servers",
                  .marking = Marking::metadata,
                  .detail_path = "/detail",
                  .unready = "BUILD",
                  .failed = "ERROR",
                  .gone = "DELETED SOFT_DELETED",
                  .hints_key = "os:scheduler_hints",
                  .microversion = server_version};

const Kind keypair{.noun = "key pair",
                   .service = Service::nova,
                   .path = "/os-keypairs",
                   .singular = "keypair",
                   .plural = "keypairs",
                   .marking = Marking::novelty,
                   .search_by = "name public_key",
                   .id_field = "name",
                   .microversion = keypair_version};

const Kind server_group{.noun = "server group",
                        .service = Service::nova,
                        .path = "/os-server-groups",
                        .singular = "server_group",
                        .plural = "server_groups",
                        .marking = Marking::novelty,
                        .pages_by_offset = true,
                        .microversion = server_group_version};

const Kind flavor{.noun = "flavor",
                  .service = Service::nova,
                  .path = "/flavors",
                  .singular = "flavor",
                  .plural = "flavors",
                  .marking = Marking::id,
                  .detail_path = "/detail",
                  .show_all = "is_public",
                  .microversion = flavor_version};

const Kind aggregate{.noun = "host aggregate",
                     .service = Service::nova,
                     .path = "/os-aggregates",
                     .singular = "aggregate",
                     .plural = "aggregates",
                     .marking = Marking::novelty,
                     .release = remove_hosts};

// Neutron

const Kind network{"network", Service::neutron, "/networks", "network", "networks"};
const Kind subnet{"subnet", Service::neutron, "/subnets", "subnet", "subnets"};
const Kind port{"port", Service::neutron, "/ports", "port", "ports"};
const Kind router{"router", Service::neutron, "/routers", "router", "routers"};
const Kind security_group{"security group", Service::neutron, "/security-groups", "security_group",
                          "security_groups"};
const Kind security_group_rule{"rule", Service::neutron, "/security-group-rules",
                               "security_group_rule", "security_group_rules"};

const Kind floating_ip{.noun = "floating IP",
                       .service = Service::neutron,
                       .path = "/floatingips",
                       .singular = "floatingip",
                       .plural = "floatingips",
                       .name_field = "floating_ip_address"};

const Kind rbac_policy{.noun = "RBAC policy",
                       .service = Service::neutron,
                       .path = "/rbac-policies",
                       .singular = "rbac_policy",
                       .plural = "rbac_policies",
                       .marking = Marking::novelty,
                       .search_by = "object_id action target_tenant",
                       .name_field = ""};

// Cinder

const Kind volume{.noun = "volume",
                  .service = Service::cinder,
                  .path = "/volumes",
                  .singular = "volume",
                  .plural = "volumes",
                  .marking = Marking::metadata,
                  .detail_path = "/detail",
                  .unready = "creating downloading restoring-backup",
                  .failed = "error error_deleting error_restoring",
                  .leaving = "deleting",
                  .hints_key = "OS-SCH-HNT:scheduler_hints",
                  .microversion = volume_version,
                  .cascades = true};

const Kind snapshot{.noun = "volume snapshot",
                    .service = Service::cinder,
                    .path = "/snapshots",
                    .singular = "snapshot",
                    .plural = "snapshots",
                    .marking = Marking::metadata,
                    .search_by = "name volume_id",
                    .detail_path = "/detail",
                    .unready = "creating",
                    .failed = "error error_deleting",
                    .leaving = "deleting"};

const Kind backup{.noun = "volume backup",
                  .service = Service::cinder,
                  .path = "/backups",
                  .singular = "backup",
                  .plural = "backups",
                  .search_by = "name volume_id",
                  .detail_path = "/detail",
                  .unready = "creating restoring",
                  .failed = "error error_deleting",
                  .leaving = "deleting"};

// Glance

const Kind image{.noun = "image",
                 .service = Service::glance,
                 .path = "/images",
                 .plural = "images",
                 .marking = Marking::id,
                 .unready = "queued saving uploading importing",
                 .failed = "killed",
                 .gone = "deleted pending_delete",
                 .update_method = "PATCH",
                 .release = unprotect};

// Keystone

const Kind project{.noun = "project",
                   .service = Service::keystone,
                   .path = "/projects",
                   .singular = "project",
                   .plural = "projects",
                   .marking = Marking::field,
                   .update_method = "PATCH"};

const Kind user{.noun = "user",
                .service = Service::keystone,
                .path = "/users",
                .singular = "user",
                .plural = "users",
                .marking = Marking::field,
                .update_method = "PATCH"};

const Kind role{"role", Service::keystone, "/roles", "role", "roles"};

}  // namespace tutti::openstack::kinds
