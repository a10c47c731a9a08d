#include "plugins/gcp/session.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/requests.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/keys/rsa.hpp"

namespace tutti::gcp {
namespace {

constexpr int assertion_lifetime = 3600;

std::string text_of(const Value& value) {
  return value.is_string() ? value.as_string() : "";
}

/// Null for what is no JSON object, such as a proxy's page.
Value lenient_json(const std::string& body) {
  try {
    return parse_json(body).as_map();
  } catch (const Error&) {
    return {};
  }
}

Problem problem_of(int status, const Value& error, std::string_view reason_key) {
  Problem problem{status};
  Strings messages;
  for (const Value& each : error["errors"].is_list() ? error["errors"].as_list() : List{}) {
    if (messages.empty()) problem.reason = text_of(each[reason_key]);
    messages.push_back(each["message"].truthy() ? text_of(each["message"]) : problem.reason);
  }
  problem.message = messages.empty() ? text_of(error["message"]) : join(messages, "; ");
  problem.reason = ascii_lower(replace_all(problem.reason, "_", ""));
  return problem;
}

const cloud::Dialect& dialect() {
  static const cloud::Dialect google{
      .explain = [](const HttpReply& reply) { return Problem::of_reply(reply).message; },
      .judge =
          [](const HttpReply& reply) {
            return reply.status == 403 && Problem::of_reply(reply).is_rate_limit()
                       ? cloud::Dialect::Verdict::throttled
                       : cloud::usual_verdict(reply);
          }};
  return google;
}

std::string signed_assertion(const ServiceAccount& account, const std::string& scope) {
  Map header{{"alg", "RS256"}, {"typ", "JWT"}};
  if (!account.key_id.empty()) header.set("kid", account.key_id);
  const std::int64_t now = current_time().time_since_epoch() / std::chrono::seconds{1};
  const Map claims{{"iss", account.email},
                   {"scope", "https://www.googleapis.com/auth/" + scope},
                   {"aud", "https://oauth2.googleapis.com/token"},
                   {"iat", now},
                   {"exp", now + assertion_lifetime}};
  const std::string text = to_base64_url(to_json(header)) + "." + to_base64_url(to_json(claims));
  try {
    return text + "." + to_base64_url(RsaKey::from_pem(account.private_key).sign_sha256(text));
  } catch (const Error& error) {
    throw invalid(fmt::format("the private_key of {}: {}", account.email, error.what()));
  }
}

cloud::Login log_in(cloud::Attempt& attempt, const ServiceAccount& account,
                    const std::string& scope) {
  const std::string assertion = signed_assertion(account, scope);
  attempt.context.hide(assertion);
  const std::string form =
      fmt::format("grant_type={}&assertion={}",
                  url_encode("urn:ietf:params:oauth:grant-type:jwt-bearer"), assertion);
  const HttpCall call{.method = "POST",
                      .url = account.token_url,
                      .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                      .body = form};
  const HttpReply reply = cloud::send(attempt, dialect(), call, true);
  const Value granted = lenient_json(reply.body);
  if (!cloud::succeeded(reply) || !granted["access_token"].is_string()) {
    cloud::refuse(fmt::format("cannot log in as {}: {}", account.email,
                              cloud::describe(dialect(), call, reply)));
  }
  cloud::Login login{granted["access_token"].as_string()};
  if (const Value& life = granted["expires_in"]; life.is_number()) {
    login.lifetime = from_seconds(life.as_number());
  }
  return login;
}

}  // namespace

Problem Problem::of_reply(const HttpReply& reply) {
  const Value body = lenient_json(reply.body);
  Problem problem = problem_of(reply.status, body["error"], "reason");
  if (body["error"].is_string()) {  // OAuth's form.
    problem.message = text_of(body["error"]) + ": " + text_of(body["error_description"]);
  }
  if (problem.message.empty()) problem.message = reply.body;
  return problem;
}

Problem Problem::of_operation(const Value& operation) {
  const Value& status = operation["httpErrorStatusCode"];
  Problem problem = problem_of(status.is_integer() ? static_cast<int>(status.as_integer()) : 400,
                               operation["error"], "code");
  if (problem.message.empty()) problem.message = text_of(operation["httpErrorMessage"]);
  return problem;
}

bool Problem::is_rate_limit() const {
  return reason.ends_with("ratelimitexceeded") || reason.ends_with("rateexceeded");
}

Session::Session(cloud::Attempt& attempt, const ServiceAccount& account, const std::string& scope)
    : attempt_{attempt},
      login_{attempt, List{account.token_url, account.email, account.private_key, scope},
             [&attempt, account, scope] { return log_in(attempt, account, scope); }} {}

HttpReply Session::send(HttpCall call, const Value& json) {
  std::string body;
  if (!json.is_null()) {
    call.body = body = to_json(json);
    call.headers.set("Content-Type", "application/json");
  }
  return login_.send([&](const cloud::Login& login) {
    call.headers.set("Authorization", "Bearer " + login.token);
    return cloud::send(attempt_, dialect(), call, true);
  });
}

std::optional<Value> Session::fetch(const HttpCall& call) {
  const HttpReply reply = send(call);
  if (reply.status == 404) return std::nullopt;
  return json_of(call, reply);
}

Value json_of(const HttpCall& call, const HttpReply& reply) {
  if (!cloud::succeeded(reply)) cloud::refuse(cloud::describe(dialect(), call, reply));
  Value body = lenient_json(reply.body);
  if (body.is_null() && !reply.body.empty()) {
    throw unavailable(fmt::format("{} {} answered with something other than a JSON object",
                                  call.method, printable_url(call.url)));
  }
  return body;
}

}  // namespace tutti::gcp
