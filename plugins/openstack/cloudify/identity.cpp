#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

// Projects, with their roles and quotas, and users.

namespace tutti::openstack {
namespace {

struct QuotaKeeper {
  Service service;
  const char* path;
  const char* key;

  [[nodiscard]] std::string name() const { return std::string{to_string(service)}; }
  [[nodiscard]] Request request(const char* method, const std::string& project,
                                Value body = {}) const {
    return {service, method, path + url_encode(project), std::move(body)};
  }
};

constexpr std::array quota_keepers{QuotaKeeper{Service::nova, "/os-quota-sets/", "quota_set"},
                                   QuotaKeeper{Service::neutron, "/quotas/", "quota"},
                                   QuotaKeeper{Service::cinder, "/os-quota-sets/", "quota_set"}};

/// The runtime property that names the services whose quotas we have set.
constexpr const char* quotas_set = "_quotas_set";

void set_quotas(const Node& node, const Map& quotas) {
  Strings services;
  for (const QuotaKeeper& keeper : quota_keepers) services.push_back(keeper.name());
  for (const std::string& name : quotas.keys()) {
    if (contains(services, name)) continue;
    const std::string guess = did_you_mean(name, services);
    cloud::refuse(fmt::format("'{}' has no quotas; {}", name,
                              guess.empty() ? "they are for " + join(services, ", ") : guess));
  }
  for (const QuotaKeeper& keeper : quota_keepers) {
    const Map& limits = map_of(quotas.get(keeper.name()), "the quota of " + keeper.name());
    if (limits.empty()) continue;
    if (!node.is_adopted()) {
      node.set(quotas_set, overlaid(map_of(node.get(quotas_set)), {{keeper.name(), true}}));
    }
    node.client.call(keeper.request("PUT", node.subject(), Map{{keeper.key, limits}}));
  }
}

void update_quota(Node& node) {
  set_quotas(node, map_of(node.attempt.input("quota"), "input 'quota'"));
}

void get_quota(Node& node) {
  Map quotas;
  for (const QuotaKeeper& keeper : quota_keepers) {
    if (!node.client.offers(keeper.service)) continue;
    quotas.set(keeper.name(), node.client.call(keeper.request("GET", node.subject()))[keeper.key]);
  }
  node.set("quota", quotas);
}

/// The paths below the project that grant the roles. All are looked up before any is granted.
Strings grants_of(const Node& node) {
  Strings grants;
  Strings users;
  for (const Value& entry : node.list_property("users")) {
    const std::string user = text(entry["name"]);
    if (user.empty()) cloud::refuse("each of 'users' must have a name and roles");
    if (contains(users, user)) cloud::refuse(fmt::format("user '{}' is listed twice", user));
    users.push_back(user);
    const std::string id = node[kinds::user].resolve(user);
    for (const Value& role : list_of(entry["roles"], "'roles'")) {
      std::string grant =
          fmt::format("/users/{}/roles/{}", id, node[kinds::role].resolve(text(role)));
      if (contains(grants, grant)) {
        cloud::refuse(fmt::format("user '{}' has the role '{}' twice", user, text(role)));
      }
      grants.push_back(std::move(grant));
    }
  }
  return grants;
}

void start_project(Node& node) {
  for (const std::string& grant : grants_of(node))
    node.collection.send("PUT", node.subject(), grant).require();
  set_quotas(node, overlaid(node.map_property("quota"),
                            map_of(node.attempt.input("quota_dict"), "input 'quota_dict'")));
}

/// Neutron makes one for each project, unasked, and would keep it for ever.
void remove_default_group(const Node& node, const std::string& project) {
  if (!node.client.offers(Service::neutron)) return;
  const Collection groups = node[kinds::security_group];
  for (const Value& group : groups.matching({{"tenant_id", project}, {"name", "default"}})) {
    // It stays if the project's ports still use it.
    static_cast<void>(groups.send("DELETE", groups.id_of(group)));
  }
}

void delete_project(Node& node) {
  if (const std::string project = node.id(); !project.empty()) {
    node.attempt.do_once("emptied", [&] {
      for (const QuotaKeeper& keeper : quota_keepers) {
        if (node.property("quota")[keeper.name()].truthy() ||
            node.get(quotas_set)[keeper.name()].truthy()) {
          node.client.send(keeper.request("DELETE", project)).require(404);
        }
      }
      if (!node.is_adopted()) remove_default_group(node, project);
    });
  }
  destroy(node);
}

Map project_fields(Node& node) {
  Map fields = without_nulls(node.body());
  rename(fields, {{"domain", "domain_id"}, {"parent", "parent_id"}});
  return fields;
}

Map new_project_fields(Node& node) {
  const Map fields = project_fields(node);
  // A child lies in its parent's domain.
  return fields.contains("parent_id") ? fields : overlaid({{"domain_id", "default"}}, fields);
}

Map user_fields(Node& node) {
  Map fields = without_nulls(node.body());
  if (fields.contains("password")) node.attempt.context.hide(text(fields.at("password")));
  rename(fields, {{"domain", "domain_id"},
                  {"project", "default_project_id"},
                  {"default_project", "default_project_id"}});
  return fields;
}

Map new_user_fields(Node& node) {
  return overlaid({{"enabled", true}}, user_fields(node));
}

void update_project(Node& node) {
  node.refresh(node.collection.update(node.subject(), project_fields(node)));
}

void update_user(Node& node) {
  node.refresh(node.collection.update(node.subject(), user_fields(node)));
}

const NodeType project_type{
    .kind = kinds::project, .name = "project", .fields = new_project_fields, .erased = quotas_set};
const NodeType user_type{kinds::user, "user", new_user_fields};

}  // namespace

void add_identity_operations(Operations& operations) {
  operations.add("keystone_plugin.project", project_type,
                 {{"create", create},
                  {"start", start_project},
                  {"delete", delete_project},
                  {"update_project", update_project},
                  {"update_project_quota", update_quota},
                  {"get_project_quota", get_quota},
                  {"creation_validation", validate},
                  {"list_projects", list}});
  operations.add(
      "keystone_plugin.user", user_type,
      {{"create", create}, {"update", update_user}, {"delete", destroy}, {"list_users", list}});
}

}  // namespace tutti::openstack
