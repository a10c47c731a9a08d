#include "plugins/openstack/client/client.hpp"

#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/openstack/client/config.hpp"
#include "plugins/openstack/client/fields.hpp"
#include "plugins/openstack/client/keystone.hpp"

namespace tutti::openstack {
namespace {

using namespace std::chrono_literals;

constexpr Duration patience_with_conflicts = 30s;
constexpr std::string_view service_keys =
    "version region region_name interface endpoint_type service_type endpoint_override bypass_url "
    "endpoint_url";

HttpClientOptions tls_options(const cloud::Host& host, const Map& config) {
  const auto pem = [&](const char* key) {
    const std::string given = text(config.get(key));
    if (given.empty() || contains(given, "-----BEGIN ")) return given + (given.empty() ? "" : "\n");
    return host.read(given) + "\n";
  };
  const bool verify = !flag(config.get("insecure"));
  return {.ca_certificates = verify ? pem("ca_cert") + pem("cacert") : "",
          .verify = verify,
          .client_certificate = pem("cert") + pem("key")};
}

std::string query_string(const Map& query) {
  Strings pairs;
  for (const auto& [key, value] : query) {
    for (const Value& item : value.is_list() ? value.as_list() : List(1, value)) {
      if (!item.is_null()) pairs.push_back(url_encode(key) + "=" + url_encode(text(item)));
    }
  }
  return pairs.empty() ? "" : "?" + join(pairs, "&");
}

OrderedMap<std::string> headers_for(const Request& request) {
  OrderedMap<std::string> headers{{"Accept", "application/json"}};
  if (!request.file.empty()) {
    headers.set("Content-Type", "application/octet-stream");
  } else if (request.service == Service::glance && request.method == "PATCH") {
    headers.set("Content-Type", "application/openstack-images-v2.1-json-patch");
  } else if (request.method != "GET" && request.method != "DELETE") {
    headers.set("Content-Type", "application/json");
  }
  if (request.service == Service::nova) {
    const std::string version = fmt::format("2.{}", std::max(request.microversion, 1));
    headers.set("OpenStack-API-Version", "compute " + version);
    headers.set("X-OpenStack-Nova-API-Version", version);
  } else if (request.service == Service::cinder) {
    headers.set("OpenStack-API-Version", fmt::format("volume 3.{}", request.microversion));
  }
  return headers;
}

}  // namespace

Client::Client(cloud::Attempt& attempt, Map config)
    : attempt_{attempt}, config_{std::move(config)} {}

Reply Client::send(const Request& request) {
  Access& access = access_to(request.service);
  const std::string body = request.body.is_null() ? "" : to_json(request.body);
  HttpCall call{.method = request.method,
                .headers = headers_for(request),
                .body = body,
                .body_file = request.file,
                // Glance refuses to remove a field twice.
                .at_most_once = request.method == "PATCH"};
  if (!request.file.empty()) call.timeout = {};
  cloud::Dialect dialect = access.dialect;
  dialect.judge = [&](const HttpReply& reply) {
    last_status_ = reply.status;
    return cloud::usual_verdict(reply);
  };
  const HttpReply reply = access.login.send([&](const cloud::Login& login) {
    call.url = endpoint_of(request.service, access.config, login.details) + request.path +
               query_string(request.query);
    call.headers.set("X-Auth-Token", login.token);
    last_status_ = 0;
    return cloud::send(attempt_, dialect, call, request.repeatable);
  });
  return {call, reply};
}

Value Client::call(const Request& request) {
  Reply reply = send(request);
  reply.require();
  return std::move(reply.body);
}

void Client::require_when_free(const Reply& reply, int tolerated) const {
  if (reply.status == 409 && reply.error_type() != "OverQuota") try_later(reply);
  reply.require(tolerated);
}

void Client::try_later(const Reply& reply) const {
  attempt_.back_off(reply.complaint, patience_with_conflicts);
}

std::string Client::project_id(Service service) {
  return text(access_to(service).login.get()->details["project_id"]);
}

std::string Client::token() {
  return access_to(Service::keystone).login.get()->token;
}

bool Client::offers(Service service) {
  Access& access = access_to(service);
  const auto login = access.login.get();
  try {
    return !endpoint_of(service, access.config, login->details).empty();
  } catch (const Error&) {
    return false;
  }
}

int Client::configured_microversion(Service service) {
  const std::string version = text(access_to(service).config.get("version"));
  const Strings parts = split(version, ".");
  if (parts.size() == 1) return 0;
  int minor = 0;
  const char* end = parts[1].data() + parts[1].size();
  if (parts.size() > 2 || std::from_chars(parts[1].data(), end, minor).ptr != end) {
    cloud::refuse(fmt::format("the version of {}_client must be a number such as '2.60', not '{}'",
                              to_string(service), version));
  }
  return minor;
}

Client::Access& Client::access_to(Service service) {
  if (const auto found = accesses_.find(service); found != accesses_.end()) return found->second;
  Map config = config_for(service);
  for (const char* secret : {"password", "application_credential_secret"}) {
    if (config.get(secret).truthy()) attempt_.context.hide(text(config.at(secret)));
  }
  const cloud::Dialect dialect = openstack_dialect(tls_options(attempt_.host, config));
  const Map credentials = credentials_in(config);
  cloud::SharedLogin login{attempt_, credentials, [&attempt = attempt_, dialect, credentials] {
                             return log_in(attempt, dialect, credentials);
                           }};
  return accesses_.emplace(service, Access{std::move(config), dialect, std::move(login)})
      .first->second;
}

Map Client::config_for(Service service) {
  const std::string name = fmt::format("{}_client", to_string(service));
  const Map& custom = map_of(config_.get("custom_configuration")[name], name);
  const Map credentials = credentials_in(custom);
  Strings ignored;
  for (const auto& [key, value] : custom) {
    if (value.truthy() && !credentials.contains(key) && !is_one_of(key, service_keys)) {
      ignored.push_back(key);
    }
  }
  if (!ignored.empty()) {
    attempt_.warn(fmt::format("Ignoring {} in {}", join(ignored, ", "), name));
  }
  return layered(config_, custom);
}

}  // namespace tutti::openstack
