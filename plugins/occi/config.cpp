#include "plugins/occi/config.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/common/cloud/options.hpp"
#include "plugins/keys/certificates.hpp"

namespace tutti::occi {
namespace {

using cloud::Options;

constexpr const char* grid_authorities = "/etc/grid-security/certificates";

Options given_config(OperationContext& context) {
  const auto of = [](const Map& values) { return Options{values}.block("occi_config").all(); };
  InstanceContext* source = context.source();
  Map config = of((source != nullptr ? *source : context.instance()).properties());
  if (source != nullptr && !config.contains("endpoint"))
    config = of(context.target()->properties());
  for (const auto& [key, value] : of(context.inputs())) config.set(key, value);
  return Options{config, "occi_config"};
}

/// `user_cred` is a file's path, or PEM text.
std::string client_certificate(cloud::Attempt& attempt, const Options& given) {
  const bool is_proxy = given.flag("voms");
  const std::string proxy_file = is_proxy ? attempt.host.variable("X509_USER_PROXY") : "";
  std::string content =
      given.text("user_cred", proxy_file.empty() ? "~/.globus/usercred.pem" : proxy_file);
  if (contains(content, "-----BEGIN")) {
    attempt.context.hide(content);
  } else {
    content = attempt.host.read(content);
  }
  if (const auto expiry = earliest_expiry(content); expiry && *expiry <= current_time()) {
    given.refuse("user_cred", fmt::format("expired at {}; {}", format_time(*expiry),
                                          is_proxy ? "make a new proxy with voms-proxy-init"
                                                   : "renew the certificate"));
  }
  return content;
}

void trust_authorities(cloud::Attempt& attempt, const Options& given, HttpClientOptions& tls) {
  const Path path =
      given.has("ca_path") ? attempt.host.readable(given.text("ca_path")) : Path{grid_authorities};
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) {
    tls.ca_folder = path;
  } else if (given.has("ca_path")) {
    tls.ca_certificates = attempt.host.read(given.text("ca_path"));
  }
}

std::string explain(const HttpReply& reply) {
  std::string words{trim(reply.body).substr(0, 800)};
  if (const std::string* id = reply.headers.find("x-request-id")) {
    words += fmt::format(" (request {})", *id);
  }
  return words;
}

}  // namespace

Config read_config(cloud::Attempt& attempt) {
  const Options given = given_config(attempt.context);
  Config config{
      .endpoint = given.required("endpoint"),
      .auth = ascii_lower(given.text("auth", "none")),
      .tenant = given.text("tenant", attempt.host.variable("ROCCI_CLIENT_KEYSTONE_TENANT")),
      .dialect = {.explain = explain}};
  while (config.endpoint.ends_with('/')) config.endpoint.pop_back();
  const bool is_secure = config.endpoint.starts_with("https://");
  if (!is_secure && !config.endpoint.starts_with("http://")) {
    given.refuse("endpoint", "must begin with https:// or http://");
  }
  const std::string password = given.text("password");
  attempt.context.hide(password);

  if (config.auth == "basic" || config.auth == "digest") {
    config.credentials = {given.text("username", "anonymous"), password, config.auth == "digest"};
  } else if (config.auth == "token") {
    config.token = given.required("password");
  } else if (config.auth == "x509") {
    if (!is_secure) given.refuse("endpoint", "must begin with https:// for the auth x509");
    config.dialect.tls.client_certificate = client_certificate(attempt, given);
    config.dialect.tls.client_key_password = password;
  } else if (config.auth != "none") {
    given.refuse("auth",
                 fmt::format("must be none, basic, digest, token or x509, not '{}'", config.auth));
  }
  trust_authorities(attempt, given, config.dialect.tls);
  return config;
}

}  // namespace tutti::occi
