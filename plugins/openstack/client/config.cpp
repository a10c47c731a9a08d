#include "plugins/openstack/client/config.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "plugins/openstack/client/fields.hpp"

namespace tutti::openstack {
namespace {

constexpr std::array ways_to_say_one_thing{
    "project_id project_name tenant_id tenant_name",
    "username user_id",
    "user_domain_id user_domain_name",
    "project_domain_id project_domain_name",
    "password application_credential_secret",
    "application_credential_id application_credential_name",
    "region region_name",
    "interface endpoint_type",
    "ca_cert cacert",
};

constexpr std::string_view other_variables = "auth_url cloud insecure cert key";

Map from_environment(const cloud::Host& host) {
  Map config;
  const auto read = [&](std::string_view keys) {
    for (const std::string& key : split(keys, " ")) {
      config.set(key, host.variable(("OS_" + to_upper(key)).c_str()));
    }
  };
  std::ranges::for_each(ways_to_say_one_thing, read);
  read(other_variables);
  return config;
}

Map from_json_file(cloud::Attempt& attempt) {
  std::string path = attempt.host.variable("OPENSTACK_CONFIG_PATH");
  if (path.empty()) path = "~/openstack_config.json";
  return map_of(attempt.host.config_file(path).value_or(Value{}), path);
}

/// The clouds in the first such file, sought where OpenStack's own tools seek it.
Map clouds_in(cloud::Attempt& attempt, const std::string& stem, const char* variable) {
  std::string settings = attempt.host.variable("XDG_CONFIG_HOME");
  if (settings.empty()) settings = "~/.config";
  Strings paths{attempt.host.variable(variable)};
  for (const std::string& folder : Strings{".", settings + "/openstack", "/etc/openstack"}) {
    for (const char* ending : {".yaml", ".yml"}) {
      paths.push_back(fmt::format("{}/{}{}", folder, stem, ending));
    }
  }
  for (const std::string& path : paths) {
    if (const std::optional<Value> content = attempt.host.config_file(path)) {
      return map_of((*content)["clouds"], "'clouds' in " + path);
    }
  }
  return {};
}

Map flattened(const Value& entry) {
  Map config = map_of(entry, "a cloud in clouds.yaml");
  config = overlaid(config, map_of(entry["auth"], "'auth' in clouds.yaml"));
  if (config.get("verify") == false) config.set("insecure", true);
  config.erase("auth");
  return config;
}

Map from_clouds_yaml(cloud::Attempt& attempt, const std::string& name) {
  const Map clouds = clouds_in(attempt, "clouds", "OS_CLIENT_CONFIG_FILE");
  if (!clouds.contains(name)) {
    const std::string guess = did_you_mean(name, clouds.keys());
    cloud::refuse(fmt::format("no clouds.yaml defines the cloud '{}'{}{}{}", name,
                              guess.empty() ? "" : "; ", guess, attempt.host.hint()));
  }
  const Map secrets = clouds_in(attempt, "secure", "OS_CLIENT_SECURE_FILE");
  return layered(flattened(clouds.at(name)), flattened(secrets.get(name)));
}

}  // namespace

Map layered(Map base, const Map& top) {
  Map said = top;
  said.erase_if([](const Map::Entry& entry) { return !entry.second.truthy(); });
  for (const char* ways : ways_to_say_one_thing) {
    const auto is_way = [ways](const Map::Entry& entry) { return is_one_of(entry.first, ways); };
    if (std::ranges::any_of(said, is_way)) base.erase_if(is_way);
  }
  return overlaid(std::move(base), said);
}

Map complete_config(cloud::Attempt& attempt, const Map& given) {
  const std::array layers{from_environment(attempt.host), from_json_file(attempt), given};
  std::size_t first = layers.size() - 1;
  while (first > 0 && !layers[first].get("cloud").truthy()) --first;
  const std::string name = text(layers[first].get("cloud"));
  Map config = name.empty() ? Map{} : from_clouds_yaml(attempt, name);
  for (std::size_t layer = first; layer < layers.size(); ++layer) {
    config = layered(std::move(config), layers[layer]);
  }
  return config;
}

}  // namespace tutti::openstack
