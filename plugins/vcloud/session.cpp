#include "plugins/vcloud/session.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/common/urls.hpp"
#include "plugins/vcloud/config.hpp"
#include "plugins/vcloud/replies.hpp"

namespace tutti::vcloud {
namespace {

/// The last whose documentation was seen to have every call made here.
constexpr const char* newest_known_version = "39.1";
constexpr Duration refusal_lifetime = std::chrono::seconds{20};
constexpr const char* legacy_token_header = "x-vcloud-authorization";

std::string explain(const HttpReply& reply) {
  const Fault fault{Xml::parse(reply.body)};
  const std::string& request = reply.headers.get("x-vmware-vcloud-request-id");
  return (fault.message.empty() ? reply.body : fault.message) +
         (request.empty() ? "" : fmt::format(" (request {})", request));
}

cloud::Dialect::Verdict judge(const HttpReply& reply) {
  if (cloud::succeeded(reply)) return cloud::Dialect::Verdict::answered;
  const Fault fault{Xml::parse(reply.body)};
  if (fault.code == "OPERATION_LIMITS_EXCEEDED") return cloud::Dialect::Verdict::throttled;
  // Never sent again as it is: what it was made from is about to change.
  return fault.is_busy() ? cloud::Dialect::Verdict::answered : cloud::usual_verdict(reply);
}

cloud::Dialect dialect_of(cloud::Attempt& attempt, const Fields& config) {
  std::string authority = config.text("ca_cert");
  if (!authority.empty() && !contains(authority, "-----BEGIN")) {
    authority = attempt.host.read(authority);
  }
  return {.tls = {.ca_certificates = authority, .verify = config.flag("ssl_verify", true)},
          .explain = explain,
          .judge = judge};
}

const cloud::Login& accepted(const cloud::Login& login) {
  if (const Value* refusal = login.details.find("refusal")) cloud::refuse(refusal->as_string());
  return login;
}

void set_token(cloud::Login& login, std::string token, bool is_bearer) {
  login.token = std::move(token);
  login.details.as_map().set("bearer", is_bearer);
}

}  // namespace

Xml Answer::value() const {
  if (!ok()) cloud::refuse(description);
  if (!document) cloud::refuse(description + ", but not with XML");
  return document;
}

Session::Session(cloud::Attempt& attempt)
    : attempt_{attempt},
      config_{read_config(attempt)},
      origin_{origin_of(attempt, config_)},
      dialect_{dialect_of(attempt, config_)},
      login_{attempt, Map{{"vcloud", config_.all()}}, [this] { return try_to_log_in(); }} {}

std::string Session::org_href() {
  return accepted(*login_.get()).details["org"].as_string();
}

unsigned Session::api_version() {
  return version_number(accepted(*login_.get()).details["version"].as_string()).value_or(0);
}

Answer Session::send(const Request& request) {
  const std::string body = request.body ? request.body.to_string() : "";
  HttpCall sent;
  HttpReply reply = login_.send([&](const cloud::Login& login) {
    sent = call(request.method, request.href, &accepted(login));
    sent.body = body;
    if (request.body) sent.headers.set("Content-Type", request.content_type);
    return cloud::send(attempt_, dialect_, sent);
  });
  return answer(sent, std::move(reply));
}

HttpCall Session::call(const std::string& method, const std::string& href,
                       const cloud::Login* login) const {
  const std::size_t scheme = href.starts_with('/') ? std::string::npos : href.find("://");
  const std::size_t path = href.find('/', scheme == std::string::npos ? 0 : scheme + 3);
  if (path == std::string::npos) cloud::refuse(fmt::format("'{}' is no link of vCloud's", href));
  HttpCall call{.method = method, .url = origin_ + href.substr(path)};
  if (login == nullptr) return call;

  const char* subtype = href.substr(path).starts_with("/cloudapi/") ? "*" : "*+xml";
  call.headers.set("Accept", fmt::format("application/{};version={}", subtype,
                                         login->details["version"].as_string()));
  if (login->details["bearer"].truthy()) {
    call.headers.set("Authorization", "Bearer " + login->token);
  } else if (!login->token.empty()) {
    call.headers.set(legacy_token_header, login->token);
  }
  return call;
}

Answer Session::answer(const HttpCall& call, HttpReply reply) const {
  Answer answer{.status = reply.status, .document = Xml::parse(reply.body)};
  if (answer.ok()) answer.body = std::exchange(reply.body, {});
  answer.description = cloud::describe(dialect_, call, reply);
  return answer;
}

/// A refusal is shared like a login, or parallel operations would each try a wrong password and so
/// lock the account.
cloud::Login Session::try_to_log_in() {
  try {
    return log_in();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unauthorized) throw;
    return {.lifetime = refusal_lifetime, .details = Map{{"refusal", error.what()}}};
  }
}

cloud::Login Session::log_in() {
  const auto wanted = version_number(config_.text("api_version", newest_known_version));
  if (!wanted) config_.expect("api_version", "a version such as 36.0");
  const HttpCall listing = call("GET", "/api/versions");
  const Xml supported = answer(listing, cloud::send(attempt_, dialect_, listing)).value();
  const std::optional<ApiVersion> version = nearest_version(supported, *wanted);
  if (!version) cloud::refuse(listing.url + " lists no version of the vCloud API");

  cloud::Login login{.details = Map{{"version", version->text}}};
  if (std::string token = given_token(config_); !token.empty()) {
    const bool is_jwt = std::ranges::count(token, '.') == 2;
    set_token(login, std::move(token), is_jwt);
  } else if (config_.has("api_token")) {
    present_api_token(login);
  } else {
    present_password(login, version->login_url);
  }
  attempt_.context.hide(login.token);
  login.details.as_map().set("org", find_org(login));
  return login;
}

HttpReply Session::ask_for_login(const HttpCall& call, const std::string& credential) {
  HttpReply reply = cloud::send(attempt_, dialect_, call, true);
  if (cloud::succeeded(reply)) return reply;
  throw Error{Error::Kind::unauthorized, fmt::format("vCloud refused {}: {}", credential,
                                                     cloud::describe(dialect_, call, reply))};
}

void Session::present_password(cloud::Login& login, const std::string& login_url) {
  if (!config_.has("password")) {
    config_.refuse("password", "is required, or else an 'api_token'" + attempt_.host.hint());
  }
  const std::string org = config_.required("org");
  const std::string user = config_.required("username") + "@" + org;
  const bool is_provider = ascii_lower(org) == "system" && contains(login_url, "/cloudapi/");
  const std::string basic = to_base64(user + ":" + config_.text("password"));
  attempt_.context.hide(basic);
  HttpCall asking = call("POST", login_url + (is_provider ? "/provider" : ""), &login);
  asking.headers.set("Authorization", "Basic " + basic);

  const HttpReply reply = ask_for_login(asking, fmt::format("the login of '{}'", user));
  const std::string& bearer = reply.headers.get("x-vmware-vcloud-access-token");
  set_token(login, bearer.empty() ? reply.headers.get(legacy_token_header) : bearer,
            !bearer.empty());
  if (login.token.empty()) cloud::refuse(asking.url + " accepted the login, but gave no token");
}

void Session::present_api_token(cloud::Login& login) {
  const std::string org = config_.required("org");
  const std::string realm = ascii_lower(org) == "system" ? "provider" : "tenant/" + url_encode(org);
  const std::string form =
      "grant_type=refresh_token&refresh_token=" + url_encode(config_.text("api_token"));
  HttpCall asking = call("POST", fmt::format("/oauth/{}/token", realm));
  asking.headers = {{"Accept", "application/json"},
                    {"Content-Type", "application/x-www-form-urlencoded"}};
  asking.body = form;
  const Value granted = parse_json(ask_for_login(asking, "the API token").body);
  if (!granted["access_token"].is_string()) cloud::refuse(asking.url + " gave no access token");
  set_token(login, granted["access_token"].as_string(), true);
}

std::string Session::find_org(const cloud::Login& login) {
  std::string href = config_.text("org_url", "/api/org");
  const Xml found = Xml::parse(ask_for_login(call("GET", href, &login), "the token").body);
  if (found.name() == "Org") return href;
  const std::string name = config_.required("org");
  for (const Reference& org : references(found.all("Org"))) {
    if (ascii_lower(org.name) == ascii_lower(name)) return org.href;
  }
  cloud::refuse(fmt::format("the login gives no access to an organisation '{}'", name));
}

}  // namespace tutti::vcloud
