#include "plugins/openstack/client/keystone.hpp"

#include <optional>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "plugins/openstack/client/fields.hpp"
#include "plugins/openstack/client/reply.hpp"

namespace tutti::openstack {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view credential_keys =
    "auth_url username user_id password user_domain_id user_domain_name project_id project_name "
    "tenant_id tenant_name project_domain_id project_domain_name application_credential_id "
    "application_credential_name application_credential_secret insecure ca_cert cacert cert key";

class Keystone {
 public:
  Keystone(cloud::Attempt& attempt, const cloud::Dialect& dialect, const Map& credentials)
      : attempt_{attempt}, dialect_{dialect}, credentials_{credentials} {}

  /// The version that the address suggests goes first, and the other if that is not served.
  cloud::Login log_in() {
    const std::string url = needed("auth_url");
    const bool may_be_v2 = !contains(url, "/v3") && !given("password").empty() &&
                           given("user_domain_id user_domain_name user_id").empty();
    const bool says_v2 = may_be_v2 && contains(url, "/v2.0");
    std::optional<cloud::Login> login = says_v2 ? version_2() : version_3();
    if (!login && may_be_v2) login = says_v2 ? version_3() : version_2();
    if (!login) cloud::refuse(first_complaint_);
    return std::move(*login);
  }

 private:
  /// The first of these keys that has a value.
  [[nodiscard]] std::string given(std::string_view keys) const {
    for (const std::string& key : split(keys, " ")) {
      if (credentials_.contains(key)) return text(credentials_.at(key));
    }
    return {};
  }

  [[nodiscard]] std::string needed(std::string_view keys) const {
    std::string value = given(keys);
    if (!value.empty()) return value;
    const std::string key = split(keys, " ").front();
    cloud::refuse(fmt::format("the OpenStack configuration has no '{}', and OS_{} gives none{}",
                              key, to_upper(key), attempt_.host.hint()));
  }

  /// A user or a project: by id, or else by name in its domain.
  [[nodiscard]] Map reference(const std::string& kind, std::string_view id_keys,
                              std::string_view name_keys) const {
    if (const std::string id = given(id_keys); !id.empty()) return {{"id", id}};
    const std::string domain_id = given(kind + "_domain_id");
    const std::string domain_name = given(kind + "_domain_name");
    const Map domain = domain_id.empty() && !domain_name.empty()
                           ? Map{{"name", domain_name}}
                           : Map{{"id", domain_id.empty() ? "default" : domain_id}};
    return {{"name", needed(name_keys)}, {"domain", domain}};
  }

  [[nodiscard]] static Map identity(const std::string& method, const Map& proof) {
    return {{"methods", Strings{method}}, {method, proof}};
  }

  [[nodiscard]] Map version_3_request() const {
    if (const std::string secret = given("application_credential_secret"); !secret.empty()) {
      Map proof{{"secret", secret}};
      if (const std::string name = given("application_credential_name");
          !name.empty() && given("application_credential_id").empty()) {
        proof.set("name", name);
        proof.set("user", reference("user", "user_id", "username"));
      } else {
        proof.set("id", needed("application_credential_id"));
      }
      return {{"identity", identity("application_credential", proof)}};
    }
    Map user = reference("user", "user_id", "username");
    user.set("password", needed("password"));
    const Map project = reference("project", "project_id tenant_id", "project_name tenant_name");
    return {{"identity", identity("password", {{"user", user}})},
            {"scope", Map{{"project", project}}}};
  }

  std::optional<cloud::Login> version_3() {
    const std::optional<Reply> reply = post("/v3/auth/tokens", version_3_request());
    if (!reply) return std::nullopt;
    const Value& token = reply->body["token"];
    List endpoints;
    for (const Value& service : list_of(token["catalog"])) {
      for (const Value& endpoint : list_of(service["endpoints"])) {
        endpoints.emplace_back(overlaid(map_of(endpoint), {{"type", service["type"]}}));
      }
    }
    return login(subject_token_, token["issued_at"], token["expires_at"], token["project"],
                 endpoints);
  }

  std::optional<cloud::Login> version_2() {
    Map request{{"passwordCredentials",
                 Map{{"username", needed("username")}, {"password", needed("password")}}}};
    if (const std::string id = given("project_id tenant_id"); !id.empty()) {
      request.set("tenantId", id);
    } else {
      request.set("tenantName", needed("project_name tenant_name"));
    }
    const std::optional<Reply> reply = post("/v2.0/tokens", request);
    if (!reply) return std::nullopt;
    List endpoints;
    for (const Value& service : list_of(reply->body["access"]["serviceCatalog"])) {
      for (const Value& endpoint : list_of(service["endpoints"])) {
        for (const std::string& interface : Strings{"public", "internal", "admin"}) {
          endpoints.emplace_back(Map{{"type", service["type"]},
                                     {"interface", interface},
                                     {"region", endpoint["region"]},
                                     {"url", endpoint[interface + "URL"]}});
        }
      }
    }
    const Value& token = reply->body["access"]["token"];
    return login(text(token["id"]), token["issued_at"], token["expires"], token["tenant"],
                 endpoints);
  }

  /// Nothing if this version is not served.
  std::optional<Reply> post(const char* path, const Map& auth) {
    const std::string body = to_json(Map{{"auth", auth}});
    const HttpCall call{
        .method = "POST",
        .url = without_version(given("auth_url")) + path,
        .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json"}},
        .body = body};
    const HttpReply raw = cloud::send(attempt_, dialect_, call, true);
    subject_token_ = raw.headers.get("x-subject-token");
    Reply reply{call, raw};
    if (reply.status == 401) {
      const std::string who = given(given("application_credential_secret").empty()
                                        ? "user_id username"
                                        : "application_credential_id application_credential_name");
      cloud::refuse(fmt::format("the login of '{}' was refused: {}", who, reply.complaint));
    }
    reply.require(404);
    if (reply.ok()) return reply;
    if (first_complaint_.empty()) first_complaint_ = reply.complaint;
    return std::nullopt;
  }

  /// Both times are Keystone's, so the lifetime does not depend on our clock.
  [[nodiscard]] cloud::Login login(const std::string& token, const Value& issued,
                                   const Value& expires, const Value& project,
                                   const List& endpoints) const {
    if (token.empty()) {
      cloud::refuse(fmt::format("{} gave no token: is that Keystone's address?",
                                printable_url(given("auth_url"))));
    }
    const Time start = parse_time(text(issued)).value_or(current_time());
    return {.token = token,
            .lifetime =
                std::max<Duration>(parse_time(text(expires)).value_or(start + 20min) - start, 1s),
            .details = Map{{"project_id", project["id"]}, {"endpoints", endpoints}}};
  }

  cloud::Attempt& attempt_;
  const cloud::Dialect& dialect_;
  const Map& credentials_;
  std::string subject_token_;
  std::string first_complaint_;
};

}  // namespace

Map credentials_in(const Map& config) {
  Map credentials;
  for (const std::string& key : split(credential_keys, " ")) {
    if (config.get(key).truthy()) credentials.set(key, config.at(key));
  }
  return credentials;
}

cloud::Login log_in(cloud::Attempt& attempt, const cloud::Dialect& dialect,
                    const Map& credentials) {
  return Keystone{attempt, dialect, credentials}.log_in();
}

std::string without_version(std::string url) {
  while (url.ends_with('/')) url.pop_back();
  const std::size_t last = url.rfind('/');
  if (last != std::string::npos && is_one_of(url.substr(last + 1), "v1 v2 v2.0 v3")) {
    url.resize(last);
  }
  return url;
}

}  // namespace tutti::openstack
