#include "api/auth/tokens.hpp"

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/fleet/timetables.hpp"

namespace tutti::api {
namespace {

using http::Call;

struct ShowToken {
  const Accounts& accounts;

  Map operator()(const TokenRecord& token, const http::Selection& /*selection*/) const {
    const auto user = accounts.find_user(token.user);
    return {{"id", token.id},
            {"value", "ctok-" + token.id + "-********"},
            {"username", token.user},
            {"role", user ? Value{user->system_role()} : Value{}},
            {"description", or_null(token.description)},
            {"created_at", show_time(token.created_at)},
            {"expiration_date", show_time(token.expires_at)},
            {"last_used", show_time(token.last_used)}};
  }
};

bool may_manage(const Caller& caller, const std::string& owner) {
  return caller.user == owner || caller.role == Role::sys_admin;
}

TokenRecord named_token(const Accounts& accounts, const Call& call) {
  const auto token = accounts.find_token(call.id);
  if (!token || !may_manage(call.caller, token->user)) throw not_found("token", call.id);
  return *token;
}

/// Cloudify's client sends "+10h" as the user typed it.
std::optional<Time> read_expiry(const http::Fields& body, Time now) {
  const std::string written = body.text("expiration_date").value_or("");
  if (written.starts_with('+')) return read_blueprint_time(written, "", now);
  return body.time("expiration_date");
}

http::Response create(Accounts& accounts, const Call& call) {
  const http::Fields body = call.body();
  TokenRecord token{.user = body.text("username").value_or(call.caller.user),
                    .description = body.text("description").value_or(""),
                    .created_at = current_time()};
  token.expires_at = read_expiry(body, token.created_at);
  if (!may_manage(call.caller, token.user)) {
    throw Error{Error::Kind::forbidden, "only a sys_admin may make a token for another user"};
  }
  if (token.expires_at && *token.expires_at <= token.created_at) {
    throw invalid("'expiration_date' must be in the future");
  }
  const std::string value = issue_token(accounts, token);
  Map fields = ShowToken{accounts}(token, http::Selection{call});
  fields.set("value", value);
  http::Response response = http::json_response(std::move(fields));
  response.headers.set("cache-control", "no-store");
  return response;
}

}  // namespace

void add_token_routes(http::Router& router, Manager& manager) {
  Accounts& accounts = manager.store.accounts;
  router.add("GET", "/tokens", [&](const Call& call) {
    ListQuery query = http::list_query(call);
    if (call.caller.role != Role::sys_admin) query.filters.set("username", {call.caller.user});
    return http::list_response(call, query, accounts.list_tokens(query), ShowToken{accounts});
  });
  router.add("GET", "/tokens/{id}", [&](const Call& call) {
    return http::item_response(call, named_token(accounts, call), ShowToken{accounts});
  });
  router.add("POST", "/tokens", [&](const Call& call) { return create(accounts, call); });
  router.add("DELETE", "/tokens/{id}", [&](const Call& call) {
    accounts.remove_token(named_token(accounts, call).id);
    return http::Response{204};
  });
}

}  // namespace tutti::api
