#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/access_routes.hpp"
#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

/// A tenant's members are shown to those who administer it, and counted for the others.
struct ShowTenant {
  const UserRecord& asker;
  bool with_details = false;

  Map operator()(const TenantRecord& tenant, const http::Selection& /*selection*/) const {
    Map users;
    Map direct;
    for (const auto& [name, role] : tenant.members) {
      users.set(name, Map{{"tenant-role", to_string(role)}, {"roles", List{to_string(role)}}});
      direct.set(name, to_string(role));
    }
    const bool detailed = with_details && asker.role_in(tenant.name) >= Role::manager;
    return {{"name", tenant.name},
            {"users", detailed ? Value{users} : Value{users.size()}},
            {"groups", detailed ? Value{Map{}} : Value{0}},
            {"user_roles", detailed ? Value{Map{{"direct", direct}, {"groups", Map{}}}} : Value{}}};
  }
};

UserRecord asker_of(const Accounts& accounts, const Caller& caller) {
  if (caller.role == Role::sys_admin) return {.name = caller.user, .is_sys_admin = true};
  return accounts.get_user(caller.user);
}

http::Response list(const Accounts& accounts, const Call& call) {
  const UserRecord asker = asker_of(accounts, call.caller);
  ListQuery query = http::list_query(call);
  Page<TenantRecord> page;
  Strings& names = query.filters["name"];
  if (!asker.is_sys_admin) {
    if (names.empty()) names = asker.tenants.keys();
    std::erase_if(names, [&](const std::string& name) { return !asker.tenants.contains(name); });
  }
  if (asker.is_sys_admin || !names.empty()) page = accounts.list_tenants(query);
  return http::list_response(call, query, page,
                             ShowTenant{asker, call.options().flag("_get_data")});
}

TenantRecord tenant_named(const Accounts& accounts, const UserRecord& asker,
                          const std::string& name) {
  const Page<TenantRecord> found = accounts.list_tenants({.filters = {{"name", {name}}}});
  if (found.items.empty() || asker.role_in(name) == Role::none) throw not_found("tenant", name);
  return found.items.front();
}

http::Response show(const Accounts& accounts, const Call& call, const std::string& name,
                    int status = 200) {
  const UserRecord asker = asker_of(accounts, call.caller);
  return http::item_response(call, tenant_named(accounts, asker, name),
                             ShowTenant{asker, call.options().flag("_get_data")}, status);
}

Role read_role(const http::Fields& body) {
  const std::string name = body.required_text("role");
  if (const std::optional<Role> role = tenant_role_from(name)) return *role;
  throw invalid(fmt::format("'role' must be manager, user, operations or viewer, not '{}'", name));
}

/// PUT adds a member, PATCH changes one's role, and DELETE removes one.
http::Response change_member(Accounts& accounts, const Call& call) {
  const http::Fields body = call.body();
  const std::string& method = call.request.method;
  const std::string name = body.required_text("tenant_name");
  const std::string user = body.required_text("username");
  const UserRecord asker = asker_of(accounts, call.caller);
  if (asker.role_in(name) < Role::manager) {
    throw Error{Error::Kind::forbidden,
                fmt::format("user '{}' is not a manager of a tenant '{}'", asker.name, name)};
  }
  const bool is_member = tenant_named(accounts, asker, name).members.contains(user);
  if (is_member && method == "PUT") {
    throw conflict(fmt::format("user '{}' is a member of '{}' already", user, name));
  }
  if (!is_member && method != "PUT") throw not_found("member", user);
  accounts.set_membership(user, name, method == "DELETE" ? Role::none : read_role(body));
  return method == "DELETE" ? http::Response{204} : show(accounts, call, name);
}

}  // namespace

void add_tenant_routes(http::Router& router, Accounts& accounts) {
  router.add("GET", "/tenants", [&](const Call& call) { return list(accounts, call); });
  router.add("GET", "/tenants/{id}",
             [&](const Call& call) { return show(accounts, call, call.id); });
  router.add("POST", "/tenants/{id}", [&](const Call& call) {
    check_id("tenant name", call.id);
    if (call.id == "users" || call.id == "user-groups") {
      throw invalid(fmt::format("the tenant name '{}' is taken by a route", call.id));
    }
    accounts.add_tenant(call.id);
    return show(accounts, call, call.id, 201);
  });
  router.add("DELETE", "/tenants/{id}", [&](const Call& call) {
    if (call.id == first_tenant) {
      throw invalid(fmt::format("'{}' cannot be deleted", call.id), "illegal_action_error");
    }
    accounts.remove_tenant(call.id);
    return http::Response{204};
  });
  for (const char* method : {"PUT", "PATCH", "DELETE"}) {
    router.add(method, "/tenants/users",
               [&](const Call& call) { return change_member(accounts, call); });
  }
}

}  // namespace tutti::api
