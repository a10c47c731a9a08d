#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

std::string camel_case(const std::string& name) {
  Strings words = split(name, "_");
  for (std::size_t index = 1; index < words.size(); ++index) {
    words[index][0] = static_cast<char>(std::toupper(words[index][0]));
  }
  return join(words, "");
}

Map additional_settings(Step& step, const Strings& known) {
  const Options settings = step.inputs.block("additional_settings");
  settings.allow_only(known);
  Map body;
  for (const auto& [name, value] : settings.all()) body.set(camel_case(name), value);
  return body;
}

/// "http" or "https".
std::string protocol(Step& step, std::string_view input) {
  std::string type = ascii_lower(step.inputs.text(input, "http"));
  if (type != "http" && type != "https") {
    step.inputs.refuse(input, fmt::format("must be http or https, not '{}'", type));
  }
  return type;
}

auto constant(const char* key, Value value) {
  return
      [properties = Map{{key, std::move(value)}}](const Value& /*object*/) { return properties; };
}

Map backends_of(const Value& service) {
  return {{"gcp_backends", items_of(service["backends"])}};
}

/// The fingerprint makes Google refuse the change if somebody else's came first.
void set_backend(Step& step, bool wanted) {
  const std::string path =
      step.global("backendServices/" + normal_name(step.inputs.required("backend_service_name")));
  const std::string group = step.reference("group_self_url", "instanceGroups");
  const std::optional<Value> service = step.compute().find(path);
  if (!service && wanted) cloud::refuse(path + " does not exist");
  if (!service) return;
  const auto is_group = [&](const Value& backend) {
    return within_project(Options{backend}.text("group")) == within_project(group);
  };
  List backends = items_of((*service)["backends"]);
  if (std::ranges::any_of(backends, is_group) != wanted) {
    std::erase_if(backends, is_group);
    if (wanted)
      backends.emplace_back(Map{{"group", "https://www.googleapis.com/compute/v1/" + group}});
    step.compute().patch(path,
                         Map{{"backends", backends}, {"fingerprint", (*service)["fingerprint"]}});
  }
  step.attempt.source().change_runtime_property({"gcp_backends"}, backends);
}

Map backend_service_body(Step& step) {
  Map body = additional_settings(step, {"description", "port_name", "protocol", "timeout_sec"});
  body.set("healthChecks", List{step.reference("health_check", "httpHealthChecks")});
  return body;
}

Map certificate_body(Step& step) {
  const std::string key = step.content(step.inputs.block("private_key"), "text", "data");
  step.context.hide(key);
  return {{"certificate", step.content(step.inputs.block("certificate"), "text", "data")},
          {"privateKey", key}};
}

Map proxy_body(Step& step, bool is_secure) {
  Map body{{"urlMap", step.reference("url_map", "urlMaps")}};
  if (is_secure) {
    body.set("sslCertificates", List{step.reference("ssl_certificate", "sslCertificates")});
  } else if (step.inputs.has("ssl_certificate")) {
    step.inputs.refuse("ssl_certificate", "needs the target_proxy_type https");
  }
  return body;
}

Map forwarding_rule_body(Step& step) {
  Map body{{"target", step.reference("target_proxy", "targetHttpProxies")},
           {"portRange", step.inputs.required("port_range")}};
  if (step.inputs.has("ip_address")) body.set("IPAddress", step.inputs.text("ip_address"));
  return body;
}

}  // namespace

void create_health_check(Step& step) {
  const std::string type = protocol(step, "health_check_type");
  const Strings known{"check_interval_sec", "description", "healthy_threshold",  "host", "port",
                      "request_path",       "timeout_sec", "unhealthy_threshold"};
  provide(step, {.collection = step.global(type + "HealthChecks"),
                 .body = [&] { return additional_settings(step, known); },
                 .properties = constant("gcp_health_check_type", type)});
}

void create_backend_service(Step& step) {
  provide(step, {.collection = step.global("backendServices"),
                 .body = [&] { return backend_service_body(step); },
                 .properties = backends_of});
}

void add_backend(Step& step) {
  set_backend(step, true);
}

void remove_backend(Step& step) {
  if (step.inputs.has("backend_service_name") && step.inputs.has("group_self_url")) {
    set_backend(step, false);
  }
}

void create_url_map(Step& step) {
  const auto body = [&] {
    return Map{{"defaultService", step.reference("default_service", "backendServices")}};
  };
  provide(step, {.collection = step.global("urlMaps"), .body = body});
}

void create_ssl_certificate(Step& step) {
  const auto body = [&] { return certificate_body(step); };
  provide(step, {.collection = step.global("sslCertificates"), .body = body});
}

void create_target_proxy(Step& step) {
  const std::string type = protocol(step, "target_proxy_type");
  const bool is_secure = type == "https";
  provide(step, {.collection = step.global(is_secure ? "targetHttpsProxies" : "targetHttpProxies"),
                 .body = [&] { return proxy_body(step, is_secure); },
                 .properties = constant("gcp_target_proxy_type", type)});
}

void create_forwarding_rule(Step& step) {
  provide(step, {.collection = step.global("forwardingRules"),
                 .body = [&] { return forwarding_rule_body(step); },
                 .properties =
                     [](const Value& rule) {
                       return Map{{"gcp_ip", rule["IPAddress"]}};
                     }});
}

}  // namespace tutti::gcp
