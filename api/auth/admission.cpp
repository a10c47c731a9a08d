#include "api/auth/admission.hpp"

#include <fmt/format.h>

#include "api/http/fields.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::api {
namespace {

/// `_tenant` is for a browser's EventSource, which can send no header.
std::string tenant_of(const Login& login, const http::Request& request, const http::Query& query) {
  if (const std::string& named = request.headers.get("tenant"); !named.empty()) return named;
  if (const Strings* named = query.find("_tenant")) return named->back();
  return login.tenants.size() == 1 ? login.tenants.front() : first_tenant;
}

bool asks_for_all_tenants(const http::Query& query) {
  const Strings* given = query.find("_all_tenants");
  return given != nullptr &&
         http::Fields{Map{{"_all_tenants", given->back()}}}.flag("_all_tenants");
}

/// Only a sys_admin learns whether a tenant exists.
std::string why_refused(const UserRecord& user, const Caller& caller,
                        const Permission& permission) {
  if (permission.least == Role::sys_admin) {
    return fmt::format("user '{}' lacks the permission {}, which only a sys_admin has", user.name,
                       permission.name());
  }
  if (caller.role == Role::none) {
    return fmt::format("user '{}' is not a member of a tenant '{}'", user.name, caller.tenant);
  }
  return fmt::format("user '{}' lacks the permission {}: it takes the role {} in '{}', not {}",
                     user.name, permission.name(), to_string(permission.least), caller.tenant,
                     to_string(caller.role));
}

bool starts_work(const http::Router::Route& route, const Permission& permission) {
  if (permission.only_reads) return false;
  if (route.method == "PUT") return permission.resource.starts_with("deployment");
  return route.method == "POST" &&
         (route.path == "/executions" || route.path == "/execution-groups" ||
          permission.resource == "deployment-updates");
}

}  // namespace

Caller authorize(const Login& login, const Permission& permission, const http::Request& request,
                 const http::Query& query) {
  const UserRecord& user = login.user;
  Caller caller{user.name, tenant_of(login, request, query)};
  caller.role = user.role_in(caller.tenant);
  if (caller.role < permission.least) {
    throw Error{Error::Kind::forbidden, why_refused(user, caller, permission)};
  }
  if (user.is_sys_admin && !contains(login.tenants, caller.tenant)) {
    throw Error{Error::Kind::forbidden, fmt::format("there is no tenant '{}'", caller.tenant)};
  }
  if (caller.role == Role::none) caller.tenant.clear();  // Naming a tenant gives no reach into it.
  caller.only_reads = permission.only_reads;
  caller.all_tenants = permission.only_reads && asks_for_all_tenants(query);
  if (caller.all_tenants) {
    caller.memberships = user.tenants;
    caller.memberships.erase_if([&](const auto& entry) { return entry.second < permission.least; });
  }
  caller.ignores_maintenance =
      user.is_sys_admin && request.headers.contains("x-bypass-maintenance");
  return caller;
}

void MaintenanceGate::admit(const http::Router::Route& route, const Permission& permission) {
  // What is about the manager itself, or about the caller's own login, stays open.
  if (permission.least == Role::none || permission.resource == "maintenance") return;
  const std::optional<MaintenanceState> current = state();
  if (current && (current->activated_at || starts_work(route, permission))) {
    throw current->refusal();
  }
}

void MaintenanceGate::look_again() {
  const std::scoped_lock lock{mutex_};
  off_until_ = {};
}

std::optional<MaintenanceState> MaintenanceGate::state() {
  const std::scoped_lock lock{mutex_};
  const auto now = std::chrono::steady_clock::now();
  if (now < off_until_) return std::nullopt;
  std::optional<MaintenanceState> current = maintenance_.state();
  if (!current) off_until_ = now + std::chrono::seconds{1};
  return current;
}

}  // namespace tutti::api
