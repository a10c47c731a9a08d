#include "api/auth/sessions.hpp"

#include "api/http/errors.hpp"
#include "api/routes/access_routes.hpp"

namespace tutti::api {
namespace {

using http::Call;

/// `secret` is empty for a caller who came with a password or a token.
http::Response show(const Accounts& accounts, const UserRecord& user, const std::string& secret) {
  Map tenants;
  for (const std::string& name :
       user.is_sys_admin ? accounts.tenant_names() : user.tenants.keys()) {
    const Role role = user.role_in(name);
    tenants.set(name, Map{{"role", to_string(role)}, {"permissions", permissions_of(role)}});
  }
  http::Response response =
      http::json_response(Map{{"username", user.name},
                              {"role", user.system_role()},
                              {"csrf_token", secret.empty() ? Value{} : Value{csrf_token(secret)}},
                              {"tenants", tenants}});
  response.headers.set("cache-control", "no-store");
  return response;
}

}  // namespace

void add_session_routes(http::Router& router, Accounts& accounts, Authenticator& authenticator) {
  router.add("POST", "/session", [&](const Call& call) {
    const http::Fields body = call.body();
    if (!body["password"].is_string()) throw invalid("'password' must be a string");
    const Login login = authenticator.log_in(
        {body.required_text("username"), body["password"].as_string(), call.request.peer});
    const std::string secret = open_session(accounts, login.user.name);
    http::Response response = show(accounts, login.user, secret);
    response.headers.set("set-cookie", session_cookie(call.request, secret));
    return response;
  });
  router.add("GET", "/session", [&](const Call& call) {
    return show(accounts, accounts.get_user(call.caller.user), session_secret(call.request));
  });
  router.add("DELETE", "/session", [&](const Call& call) {
    const std::string secret = session_secret(call.request);
    if (!secret.empty()) close_session(accounts, secret);
    return http::Response{204, {{"set-cookie", session_cookie(call.request, "")}}};
  });
}

}  // namespace tutti::api
