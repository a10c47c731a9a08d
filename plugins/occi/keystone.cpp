#include "plugins/occi/keystone.hpp"

#include <map>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/step.hpp"
#include "plugins/common/urls.hpp"

namespace tutti::occi {
namespace {

using cloud::items_of;

Map nested(std::initializer_list<const char*> keys, Value value) {
  for (auto key = std::rbegin(keys); key != std::rend(keys); ++key) value = Map{{*key, value}};
  return value.as_map();
}

class Keystone {
 public:
  Keystone(cloud::Attempt& attempt, const Config& config,
           const std::function<bool(const std::string&)>& is_accepted)
      : attempt_{attempt}, config_{config}, is_accepted_{is_accepted} {}

  cloud::Login log_in(const std::string& url) {
    for (const auto& [version, base] : versions(url)) {
      base_ = base.ends_with('/') ? base.substr(0, base.size() - 1) : base;
      is_v2_ = version.starts_with("v2");
      if (std::optional<cloud::Login> login = try_projects()) return std::move(*login);
    }
    cloud::refuse(fmt::format("cannot log in through the Keystone at {}: {}", printable_url(url),
                              refusals_.empty() ? "it offers no version" : join(refusals_, "; ")));
  }

 private:
  struct Answer {
    Value json;
    std::string subject_token;
  };

  /// Nothing for a refusal, which is kept for the final message.
  std::optional<Answer> ask(HttpCall call, const std::string& token, const Value& json = {}) {
    // It is the server that chooses where the password goes.
    if (config_.endpoint.starts_with("https://") && !url_origin(call.url).starts_with("https://")) {
      cloud::refuse(fmt::format("{} sends us to log in at {}, which is not encrypted",
                                printable_url(config_.endpoint), printable_url(call.url)));
    }
    const std::string body = json.is_null() ? "" : to_json(json);
    call.body = body;
    call.headers.set("Accept", "application/json");
    if (call.method == "POST") call.headers.set("Content-Type", "application/json");
    if (!token.empty()) call.headers.set("X-Auth-Token", token);
    const HttpReply reply = cloud::send(attempt_, config_.dialect, call, true);
    if (!cloud::succeeded(reply) && reply.status != 300) {
      refusals_.push_back(cloud::describe(config_.dialect, call, reply));
      return std::nullopt;
    }
    try {
      return Answer{parse_json(reply.body), reply.headers.get("x-subject-token")};
    } catch (const Error&) {
      refusals_.push_back(printable_url(call.url) + " did not answer in JSON");
      return std::nullopt;
    }
  }

  /// Each one's URL, the lowest first.
  std::map<std::string, std::string> versions(const std::string& url) {
    const Value json = ask({.url = url}, "").value_or(Answer{}).json;
    List offered =
        items_of(json["versions"].is_map() ? json["versions"]["values"] : json["versions"]);
    offered.push_back(json["version"]);
    std::map<std::string, std::string> urls;
    for (const Value& version : offered) {
      for (const Value& link : items_of(version["links"])) {
        if (link["rel"] == "self") urls[python_str(version["id"])] = python_str(link["href"]);
      }
    }
    return urls;
  }

  std::optional<cloud::Login> try_projects() {
    const std::optional<cloud::Login> unscoped = is_v2_ ? v2_token("") : v3_unscoped_token();
    if (!unscoped) return std::nullopt;
    for (const std::string& project : projects(unscoped->token)) {
      std::optional<cloud::Login> login =
          is_v2_ ? v2_token(project) : v3_scoped_token(unscoped->token, project);
      if (login && is_accepted_(login->token)) return login;
      if (login) refusals_.push_back(fmt::format("the OCCI server refuses project '{}'", project));
    }
    return std::nullopt;
  }

  /// Version 2 knows them by name, and 3 by id.
  Strings projects(const std::string& token) {
    if (!config_.tenant.empty()) return {config_.tenant};
    const std::optional<Answer> answer =
        ask({.url = base_ + (is_v2_ ? "/tenants" : "/auth/projects")}, token);
    if (!answer) return {};
    Strings projects;
    for (const Value& each : items_of(answer->json[is_v2_ ? "tenants" : "projects"])) {
      projects.push_back(python_str(each[is_v2_ ? "name" : "id"]));
    }
    if (projects.empty()) refusals_.emplace_back("the user has no project");
    return projects;
  }

  std::optional<cloud::Login> v2_token(const std::string& tenant) {
    Map auth{{"voms", true}};
    if (const auto& user = config_.credentials) {
      auth = {{"passwordCredentials", Map{{"username", user->user}, {"password", user->password}}}};
    }
    if (!tenant.empty()) auth.set("tenantName", tenant);
    return request_token("/tokens", Map{{"auth", auth}});
  }

  std::optional<cloud::Login> v3_unscoped_token() {
    if (!config_.credentials) {
      return request_token("/OS-FEDERATION/identity_providers/egi.eu/protocols/mapped/auth", {});
    }
    const Map user{{"name", config_.credentials->user},
                   {"password", config_.credentials->password},
                   {"domain", Map{{"id", "default"}}}};
    const Map identity{{"methods", List{"password"}}, {"password", Map{{"user", user}}}};
    return request_token("/auth/tokens", nested({"auth", "identity"}, identity));
  }

  std::optional<cloud::Login> v3_scoped_token(const std::string& token,
                                              const std::string& project) {
    const Map auth{{"identity", Map{{"methods", List{"token"}}, {"token", Map{{"id", token}}}}},
                   {"scope", nested({"project", "id"}, project)}};
    return request_token("/auth/tokens", Map{{"auth", auth}});
  }

  std::optional<cloud::Login> request_token(const std::string& path, const Value& json) {
    const std::optional<Answer> answer = ask({.method = "POST", .url = base_ + path}, "", json);
    if (!answer) return std::nullopt;
    const Value& token = is_v2_ ? answer->json["access"]["token"] : answer->json["token"];
    cloud::Login login{is_v2_ ? python_str(token["id"]) : answer->subject_token};
    attempt_.context.hide(login.token);
    if (const auto expiry = parse_time(python_str(token[is_v2_ ? "expires" : "expires_at"]))) {
      login.lifetime = *expiry - current_time();
    }
    return login;
  }

  cloud::Attempt& attempt_;
  const Config& config_;
  const std::function<bool(const std::string&)>& is_accepted_;
  std::string base_;
  bool is_v2_ = false;
  Strings refusals_;
};

}  // namespace

std::optional<std::string> keystone_in(const HttpReply& reply) {
  const std::string& challenge = reply.headers.get("www-authenticate");
  for (const std::string_view opening : {"keystone uri=", "snf-auth uri="}) {
    const std::size_t found = ascii_lower(challenge).find(opening);
    if (reply.status != 401 || found == std::string::npos) continue;
    const std::size_t first = challenge.find_first_not_of("'\"", found + opening.size());
    if (first == std::string::npos) continue;
    return challenge.substr(first, challenge.find_first_of("'\", ", first) - first);
  }
  return std::nullopt;
}

cloud::Login log_in_to_keystone(cloud::Attempt& attempt, const Config& config,
                                const std::string& url,
                                const std::function<bool(const std::string&)>& is_accepted) {
  return Keystone{attempt, config, is_accepted}.log_in(url);
}

}  // namespace tutti::occi
