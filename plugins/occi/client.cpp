#include "plugins/occi/client.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "plugins/common/urls.hpp"
#include "plugins/occi/keystone.hpp"

namespace tutti::occi {
namespace {

/// Where the path begins, in an absolute URL.
std::size_t path_offset(const std::string& url) {
  return std::min(url.find('/', url.find("://") + 3), url.size());
}

std::string summary_of(const HttpCall& call, HttpReply reply) {
  // OpenStack puts the id into its words as well.
  reply.body.resize(std::min(reply.body.find("(Request-ID"), reply.body.size()));
  return cloud::describe({}, call, reply);
}

Value identity_of(const Config& config) {
  const HttpCall::Credentials user = config.credentials.value_or(HttpCall::Credentials{});
  return List{config.endpoint, config.auth,   config.tenant,
              user.user,       user.password, sha256_hex(config.dialect.tls.client_certificate)};
}

}  // namespace

Rendering Exchange::accepted() && {
  if (!refusal.empty()) cloud::refuse(refusal);
  return std::move(rendering);
}

Client::Client(cloud::Attempt& attempt)
    : attempt_{attempt},
      config_{read_config(attempt)},
      origin_{config_.endpoint.substr(0, path_offset(config_.endpoint))},
      login_{attempt, identity_of(config_), [this] { return log_in(); }} {}

std::string Client::url_of(const std::string& reference) const {
  if (contains(reference, "://")) return origin_ + reference.substr(path_offset(reference));
  const std::string path = reference.starts_with('/') ? reference : "/" + reference;
  // Only some servers know the path under which they are mounted.
  const bool is_whole = (origin_ + path).starts_with(config_.endpoint + "/");
  return (is_whole ? origin_ : config_.endpoint) + path;
}

std::string Client::path_of(const std::string& url) const {
  return url_of(url).substr(origin_.size());
}

Rendering Client::model() {
  return exchange({.url = config_.endpoint + "/-/"}).accepted();
}

Strings Client::list(const std::string& collection) {
  Strings urls =
      exchange({.url = collection, .headers = {{"Accept", "text/uri-list"}}}).accepted().locations;
  for (std::string& url : urls) url = url_of(url);
  return urls;
}

std::optional<Rendering> Client::find(const std::string& url, std::string_view kind) {
  Exchange answer = exchange({.url = url});
  if (answer.is_gone()) return std::nullopt;
  Rendering entity = std::move(answer).accepted();
  if (url.ends_with('/') || contains(url, "?") || !entity.is_a(kind) ||
      (!entity.locations.empty() && entity.attributes.empty())) {
    cloud::refuse(fmt::format("{} is not one entity of the kind {}", printable_url(url), kind));
  }
  return entity;
}

Exchange Client::create(const std::string& collection, const std::string& body) {
  return exchange({.method = "POST", .url = collection, .body = body}, false);
}

Exchange Client::act(const std::string& url, std::string_view kind, const std::string& action) {
  const std::string scheme = fmt::format("{}/{}/action#", infrastructure, kind);
  const std::string body = render({{action, {{"scheme", scheme}, {"class", "action"}}}}, {});
  return exchange({.method = "POST", .url = url + "?action=" + action, .body = body});
}

Exchange Client::remove(const std::string& url) {
  return exchange({.method = "DELETE", .url = url});
}

Exchange Client::exchange(const HttpCall& call, bool repeatable) {
  if (url_origin(call.url) != url_origin(config_.endpoint)) {
    cloud::refuse(fmt::format("{} is not at the endpoint {}", printable_url(call.url),
                              printable_url(config_.endpoint)));
  }
  const auto with = [&](const cloud::Login& login) { return send(call, login.token, repeatable); };
  const bool may_need_keystone = config_.auth != "none" && config_.auth != "token";
  const HttpReply reply = may_need_keystone ? login_.send(with) : with({config_.token});
  if (cloud::succeeded(reply)) return {reply.status, read_rendering(reply)};
  return {reply.status, {}, cloud::describe(config_.dialect, call, reply), summary_of(call, reply)};
}

HttpReply Client::send(HttpCall call, const std::string& token, bool repeatable) {
  if (!call.headers.contains("Accept")) call.headers.set("Accept", "text/plain,text/occi;q=0.2");
  call.headers.set("Content-Type", "text/plain");
  call.headers.set("User-Agent", "Tutti OCCI/1.1");
  if (token.empty()) {
    call.credentials = config_.credentials;
  } else {
    call.headers.set("X-Auth-Token", token);
  }
  return cloud::send(attempt_, config_.dialect, std::move(call), repeatable);
}

/// A server that takes our credentials as they are makes for a login without a token.
cloud::Login Client::log_in() {
  const HttpCall probe{.url = config_.endpoint + "/-/"};
  const std::optional<std::string> keystone = keystone_in(send(probe, ""));
  if (!keystone) return {};
  return log_in_to_keystone(attempt_, config_, *keystone, [&](const std::string& token) {
    return cloud::succeeded(send(probe, token));
  });
}

}  // namespace tutti::occi
