#include "api/auth/auditing.hpp"

#include <utility>

#include <fmt/format.h>

#include "api/auth/permissions.hpp"
#include "api/http/errors.hpp"
#include "core/json.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace tutti::api {
namespace {

constexpr std::size_t longest_name = 256;

/// Null for an archive, and for whatever else is not worth a second reading.
Value json_in(std::string_view body) {
  constexpr std::size_t largest = std::size_t{1} << 20;
  if (body.size() > largest || !trim(body).starts_with('{')) return {};
  try {
    return parse_json(body);
  } catch (const Error&) {
    return {};
  }
}

std::string name_in(const Value& value) {
  return value.is_string() ? to_printable_utf8(value.as_string().substr(0, longest_name)) : "";
}

/// Only fields that are known to hold names are quoted, so no secret can get in.
std::string describe(const http::Request& request, const std::string& path, const Value& body) {
  std::string text = request.method + " " + path;
  for (const char* field : {"deployment_id", "deployment_group_id", "blueprint_id", "workflow_id",
                            "action", "username", "tenant_name", "role", "visibility", "creator"}) {
    const std::string name = name_in(body[field]);
    if (!name.empty()) text += fmt::format(" {}={}", field, name);
  }
  if (body["password"].truthy()) text += " password=****";
  return text;
}

const char* operation_of(const http::Router::Route& route) {
  if (route.method == "DELETE") return "delete";
  const bool adds = route.segments.size() == 1 || route.path == "/tenants/{id}";
  return route.method == "PUT" || (route.method == "POST" && adds) ? "create" : "update";
}

AuditEntry entry_for(const http::Router& router, const http::Router::Match& match,
                     const http::Request& request, const Caller& caller) {
  const Value body = json_in(request.body);
  Strings names;
  for (const auto& [name, given] : match.segments) names.push_back(given);
  const std::string subject = names.empty() ? name_in(body["username"]) : join(names, "/");
  return {.user = is_public(*match.route) ? subject : caller.user,
          .tenant = caller.tenant,
          .resource = replace_all(match.route->segments.front(), "-", "_"),
          .subject = subject,
          .operation = operation_of(*match.route),
          .request = describe(request, match.path.substr(router.prefix().size()), body),
          .address = request.peer};
}

}  // namespace

http::Response run_audited(Audit& audit, const http::Router& router, http::Router::Match match,
                           const http::Request& request, const Caller& caller) {
  AuditScope scope{entry_for(router, match, request, caller)};
  http::Response response =
      http::guarded([&] { return router.run(std::move(match), request, caller); });
  AuditEntry& entry = scope.entry;
  if (entry.key == 0) return response;

  const std::string made = entry.subject.empty() ? name_in(json_in(response.body)["id"]) : "";
  entry.failed = response.status >= 400;
  if (made.empty() && !entry.failed) return response;
  entry.subject += made;
  try {
    audit.amend(entry);
  } catch (const Error& error) {
    log(LogLevel::warning,
        fmt::format("cannot complete audit entry {}: {}", entry.key, error.what()));
  }
  return response;
}

}  // namespace tutti::api
