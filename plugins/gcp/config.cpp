#include "plugins/gcp/config.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/options.hpp"
#include "plugins/gcp/names.hpp"

namespace tutti::gcp {
namespace {

using cloud::Options;

Options given_config(OperationContext& context) {
  InstanceContext* owner = &context.instance();
  if (InstanceContext* source = context.source()) {
    owner = source->properties().get("gcp_config").truthy() ? source : context.target();
  }
  return Options{owner->properties().get("gcp_config"), "gcp_config"};
}

/// `auth` is the key as a map or as JSON, or the path of its file.
Value read_key(cloud::Attempt& attempt, const Options& given) {
  if (given["auth"].is_map()) return given["auth"];
  std::string text = given.text("auth", attempt.host.variable("GOOGLE_APPLICATION_CREDENTIALS"));
  if (text.empty()) {
    given.refuse("auth",
                 "is required, as GOOGLE_APPLICATION_CREDENTIALS is not set" + attempt.host.hint());
  }
  if (!contains(text, "{") && !contains(text, "PRIVATE KEY")) {
    text = attempt.host.read(text);
  }
  try {
    return parse_json(text).as_map();
  } catch (const Error&) {
    // The parser's message would quote the key.
    given.refuse("auth", "is not the JSON key of a service account");
  }
}

}  // namespace

Config read_config(cloud::Attempt& attempt) {
  const Options given = given_config(attempt.context);
  const Options key{read_key(attempt, given), "gcp_config.auth"};
  const auto setting = [&](std::string_view name, const char* variable) {
    return given.text(name, attempt.host.variable(variable));
  };
  std::string endpoint = setting("endpoint", "TUTTI_GCP_ENDPOINT");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  const auto root = [&](const char* service) {
    return endpoint.empty() ? fmt::format("https://{}.googleapis.com", service) : endpoint;
  };

  Config config;
  config.account = {.email = key.required("client_email"),
                    .private_key = key.required("private_key"),
                    .key_id = key.text("private_key_id"),
                    .token_url = key.text("token_uri", root("oauth2") + "/token")};
  attempt.context.hide(config.account.private_key);
  config.project = setting("project", "CLOUDSDK_CORE_PROJECT");
  if (config.project.empty()) config.project = key.text("project_id");
  if (config.project.empty()) given.refuse("project", "is required");
  config.project = checked_place("project", config.project);
  config.zone = setting("zone", "CLOUDSDK_COMPUTE_ZONE");
  config.network = path_of(given.text("network", "default"), config.project, "networks");
  config.compute_url = root("compute") + "/compute/v1/";
  config.storage_url = root("storage");
  return config;
}

std::string checked_place(std::string_view kind, std::string place) {
  // A project may be scoped by a domain: "example.com:shop".
  if (place.starts_with('.') ||
      place.find_first_not_of(fmt::format("{}-.:", lower_alphanumerics)) != std::string::npos) {
    throw invalid(fmt::format("'{}' is not the name of a {}", place, kind));
  }
  return place;
}

}  // namespace tutti::gcp
