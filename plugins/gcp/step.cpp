#include "plugins/gcp/step.hpp"

#include <fmt/format.h>

#include "plugins/gcp/names.hpp"

namespace tutti::gcp {

const Config& Step::config() {
  if (!config_) config_ = read_config(attempt);
  return *config_;
}

Compute& Step::compute() {
  if (!compute_) compute_.emplace(attempt, config());
  return *compute_;
}

std::string Step::global(std::string_view rest) {
  return fmt::format("projects/{}/global/{}", config().project, rest);
}

std::string Step::regional(const std::string& region, std::string_view rest) {
  return fmt::format("projects/{}/regions/{}/{}", config().project, checked_place("region", region),
                     rest);
}

std::string Step::zonal(const std::string& zone, std::string_view rest) {
  return fmt::format("projects/{}/zones/{}/{}", config().project, checked_place("zone", zone),
                     rest);
}

std::string Step::zone_of(InstanceContext& instance) {
  std::string zone = state_of(instance).text("gcp_zone", inputs.text("zone", config().zone));
  if (zone.empty()) cloud::refuse("'gcp_config.zone' is required");
  return zone;
}

std::string Step::reference(std::string_view key, std::string_view collection) {
  return path_of(inputs.required(key), config().project, collection);
}

std::string Step::content(const Options& input, std::string_view literal_type,
                          std::string_view key) const {
  const std::string type = input.text("type", literal_type);
  if (type == "file") return attempt.host.read(input.required(key));
  if (type != literal_type) {
    input.refuse("type", fmt::format("must be {} or file, not '{}'", literal_type, type));
  }
  return input.required(key);
}

bool is_a(InstanceContext& instance, std::string_view type) {
  return cloud::has_type(instance.node().type_hierarchy,
                         fmt::format("cloudify.gcp.nodes.{}", type));
}

bool is_external(InstanceContext& instance) {
  return Options{instance.properties()}.flag("use_external_resource");
}

std::string region_of(const std::string& zone) {
  return zone.substr(0, zone.rfind('-'));
}

}  // namespace tutti::gcp
