#include "plugins/vcloud/config.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/common/urls.hpp"

namespace tutti::vcloud {
namespace {

Fields node_config(cloud::Attempt& attempt) {
  if (attempt.context.source() == nullptr) return Node::self(attempt).properties["vcloud_config"];
  Fields config = Node::source(attempt).properties["vcloud_config"];
  return config.all().empty() ? Node::target(attempt).properties["vcloud_config"] : config;
}

Map file_config(cloud::Attempt& attempt) {
  std::string path = attempt.host.variable("VCLOUD_CONFIG_PATH");
  if (path.empty()) path = "~/vcloud_config.yaml";
  const Value values = attempt.host.config_file(path).value_or(Value{});
  if (values.is_null()) return {};
  if (!values.is_map()) cloud::refuse(path + " must hold a map of vCloud settings");
  return values.as_map();
}

void refuse_vcloud_air(const Fields& config) {
  const char* implied = config.has("instance")  ? "ondemand"
                        : config.has("service") ? "subscription"
                                                : "vcd";
  const std::string type =
      config.choice("service_type", implied, {"vcd", "private", "subscription", "ondemand"});
  if (type == "vcd" || type == "private") return;
  config.refuse("service_type",
                fmt::format("is '{}', a login of vCloud Air, which was retired; for Cloud Director "
                            "set it to 'vcd', and 'url' to your provider's server",
                            type));
}

}  // namespace

Fields read_config(cloud::Attempt& attempt) {
  Map values = file_config(attempt);
  const Fields own = node_config(attempt);
  for (const auto& [key, value] : own.all()) values.set(key, value);
  // The parameters of scoreinstall and scoreuninstall.
  const Map& parameters = attempt.context.execution().parameters;
  if (parameters.get("session_token").truthy() && parameters.get("org_url").truthy()) {
    for (const char* key : {"session_token", "org_url"}) values.set(key, parameters.at(key));
  }
  Fields config{std::move(values), attempt.context.instance().node().name + ".vcloud_config"};
  for (const char* secret : {"password", "token", "session_token", "api_token"}) {
    if (config.has(secret)) attempt.context.hide(config.text(secret));
  }
  return config;
}

std::string given_token(const Fields& config) {
  if (config.has("session_token")) return config.text("session_token");
  return config.has("password") || config.has("api_token") ? "" : config.text("token");
}

std::string origin_of(cloud::Attempt& attempt, const Fields& config) {
  const bool resumes = !given_token(config).empty() && config.has("org_url");
  if (!resumes) refuse_vcloud_air(config);
  if (!resumes && !config.has("url")) {
    config.refuse("url", "is required, there or in ~/vcloud_config.yaml" + attempt.host.hint());
  }
  const std::string url = config.text(resumes ? "org_url" : "url");
  return url_origin(contains(url, "://") ? url : "https://" + url);
}

}  // namespace tutti::vcloud
