#include "api/auth/permissions.hpp"

#include <fmt/format.h>

namespace tutti::api {
namespace {

using enum Role;

/// The least role that may read a resource, and the least that may change it.
struct Rule {
  Role read = sys_admin;
  Role write = sys_admin;
};

const OrderedMap<Rule> rules{
    // A tenant's own.
    {"blueprints", {viewer, user}},
    {"plugins", {viewer, user}},
    {"deployments", {viewer, operations}},
    {"deployment-updates", {viewer, operations}},
    {"deployment-groups", {viewer, operations}},
    {"executions", {viewer, operations}},
    {"execution-groups", {viewer, operations}},
    {"execution-schedules", {viewer, operations}},
    {"node-instances", {viewer, operations}},
    {"events", {viewer, operations}},
    {"secrets", {viewer, operations}},
    {"filters", {viewer, operations}},
    {"sites", {viewer, operations}},
    {"webhooks", {manager, manager}},
    {"members", {manager, manager}},
    {"nodes", {viewer}},
    {"operations", {viewer}},
    {"tasks_graphs", {viewer}},
    {"workflows", {viewer}},
    {"labels", {viewer}},
    {"summary", {viewer}},
    {"searches", {viewer}},
    {"evaluate", {viewer}},
    {"stream", {viewer}},
    {"inter-deployment-dependencies", {viewer}},

    // The caller's own. These routes let only a sys_admin reach another user's.
    {"user", {none, none}},
    {"session", {none, none}},
    {"tokens", {none, none}},
    {"tenants", {none}},

    // The manager's.
    {"version", {none}},
    {"status", {none}},
    {"cluster-status", {none}},
    {"managers", {none}},
    {"brokers", {none}},
    {"db-nodes", {none}},
    {"provider", {none}},
    {"idp", {none}},
    {"license-check", {none}},
    {"config", {none}},
    {"maintenance", {none}},
    {"metrics", {none}},
    {"openapi.json", {none}},
    {"users", {}},
    {"audit", {}}};

std::string_view resource_of(const http::Router::Route& route) {
  if (route.path == "/tenants/users") return "members";
  if (route.path == "/users/{id}" && route.method != "DELETE") return "user";
  return route.segments.front();
}

}  // namespace

std::string Permission::name() const {
  return fmt::format("{}:{}", resource, only_reads ? "read" : "write");
}

Permission permission_for(const http::Router::Route& route) {
  const std::string_view resource = resource_of(route);
  const bool is_question = resource == "searches" || resource == "evaluate";
  const bool only_reads = route.method == "GET" || (route.method == "POST" && is_question);
  const Rule rule = rules.get(resource);
  return {resource, only_reads, only_reads ? rule.read : rule.write};
}

Strings permissions_of(Role role) {
  Strings names;
  for (const auto& [resource, rule] : rules) {
    if (role >= rule.read) names.push_back(Permission{resource, true}.name());
    if (role >= rule.write) names.push_back(Permission{resource, false}.name());
  }
  return names;
}

bool is_public(const http::Router::Route& route) {
  if (route.method == "POST") return route.path == "/session";
  return route.method == "GET" && route.path == "/snapshot-status";
}

}  // namespace tutti::api
