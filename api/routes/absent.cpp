#include "api/routes/absent.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "api/http/errors.hpp"

namespace tutti::api {
namespace {

struct Absence {
  const char* requests;  ///< A pattern for the method and the start of the path.
  const char* reason;
};

constexpr Absence absences[] = {
    {R"(\w+ /agents)", "it installs no agents, and reaches hosts over SSH"},
    {R"(\w+ /snapshots)", "back it up with 'tutti backup'"},
    {R"(\w+ /log-bundles)", "its log goes to standard error"},
    {R"(\w+ /plugins-updates)", "upload the blueprint again, and update its deployments"},
    {R"(\w+ /deployment-modifications)", "run the workflow 'scale'"},
    {R"(\w+ /deployments(/[^/]+)?/inter-deployment-dependencies)",
     "list deployments with '_dependencies_of'"},
    {R"(\w+ /(license|license-check|contacts))", "it needs no licence"},
    {R"(\w+ /(ldap|user-groups|tenants/user-groups|permissions))",
     "its users are its own, and have fixed roles"},
    {R"(\w+ /(secrets-providers|secrets/share))", "it keeps secrets in its own store only"},
    {R"(\w+ /(resources|file-server-auth|file-server))",
     "it has no file server; download a blueprint's archive"},
    {R"(\w+ /(cluster|ssl|monitoring-auth))", "each manager is set up by its own settings"},
    {R"((PUT|POST|DELETE) /(managers|brokers|db-nodes|provider))",
     "each manager is set up by its own settings"},
    {R"(POST /searches/(node-types|capabilities|scaling-groups))",
     "read these from the deployment and its nodes"},
    {R"((PUT|POST|PATCH|DELETE) /(events|nodes|node-instances|operations|tasks_graphs))"
     R"(|(PUT|POST|PATCH) /deployment-updates|PATCH /executions|PUT /plugins)",
     "only Cloudify's own workers write there"}};

}  // namespace

std::optional<http::Response> explain_absence(std::string_view method, std::string_view path) {
  const std::string request = fmt::format("{} {}", method, path);
  for (const Absence& absence : absences) {
    if (!RE2::FullMatch(request, fmt::format("({})(/.*)?", absence.requests))) continue;
    return http::error_response(
        404, "not_found_error",
        fmt::format("the route {} was not found: Cloudify has it, but Tutti does not; {}", request,
                    absence.reason));
  }
  return std::nullopt;
}

}  // namespace tutti::api
