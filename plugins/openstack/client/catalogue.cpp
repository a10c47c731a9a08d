#include "plugins/openstack/client/catalogue.hpp"

#include <array>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/openstack/client/fields.hpp"
#include "plugins/openstack/client/keystone.hpp"

namespace tutti::openstack {
namespace {

struct Listing {
  std::string_view name;
  std::string_view types;    ///< In the catalogue, best first.
  std::string_view version;  ///< For an address that has none.
};

/// In the order of Service.
constexpr std::array<Listing, 6> listings{{
    {"nova", "compute", "/v2.1"},
    {"neutron", "network", "/v2.0"},
    {"cinder", "volumev3 block-storage volumev2", "/v3"},
    {"glance", "image", "/v2"},
    {"keystone", "identity", "/v3"},
    {"octavia", "load-balancer", "/v2"},
}};

const Listing& listing_of(Service service) {
  return listings.at(static_cast<std::size_t>(service));
}

std::string first_of(const Map& config, const Strings& keys, std::string_view otherwise = {}) {
  for (const std::string& key : keys) {
    if (config.get(key).truthy()) return text(config.at(key));
  }
  return std::string{otherwise};
}

std::string from_catalogue(Service service, const Map& config, const Value& endpoints) {
  const bool is_keystone = service == Service::keystone;
  const std::string region = first_of(config, {"region", "region_name"});
  const Strings types = split(first_of(config, {"service_type"}, listing_of(service).types), " ");
  const std::string interfaces = replace_all(
      first_of(config, {"interface", "endpoint_type"}, is_keystone ? "admin public" : "public"),
      "URL", "");
  Strings other_regions;
  for (const std::string& interface : split(interfaces, " ")) {
    for (const std::string& type : types) {
      for (const Value& endpoint : list_of(endpoints)) {
        const bool fits = endpoint["type"] == type && endpoint["interface"] == interface;
        if (!fits || !endpoint["url"].truthy()) continue;
        const std::string its_region = first_of(endpoint.as_map(), {"region_id", "region"});
        if (region.empty() || its_region == region) return text(endpoint["url"]);
        if (!contains(other_regions, its_region)) other_regions.push_back(its_region);
      }
    }
  }
  if (is_keystone) return text(config.get("auth_url"));
  const std::string lack =
      fmt::format("the cloud's catalogue has no {} endpoint for '{}'", interfaces, types.front());
  if (other_regions.empty()) throw invalid(lack);
  throw invalid(
      fmt::format("{} in region '{}', only in {}", lack, region, join(other_regions, ", ")));
}

}  // namespace

std::string_view to_string(Service service) {
  return listing_of(service).name;
}

std::string endpoint_of(Service service, const Map& config, const Value& login) {
  const Listing& listing = listing_of(service);
  const std::string project = text(login["project_id"]);
  std::string url =
      first_of(config, {"endpoint_override", "bypass_url", "endpoint_url",
                        fmt::format("{}_url", listing.name),
                        fmt::format("{}_endpoint_override", split(listing.types, " ").front())});
  if (url.empty()) url = from_catalogue(service, config, login["endpoints"]);
  url = replace_all(replace_all(url, "%(tenant_id)s", project), "%(project_id)s", project);
  while (url.ends_with('/')) url.pop_back();

  // These two are listed with their version, and often with the project after it.
  if (service == Service::nova || service == Service::cinder) {
    if (contains(url, "/v2") || contains(url, "/v3")) return url;
    return fmt::format("{}{}{}", url, listing.version,
                       service == Service::cinder ? "/" + project : "");
  }
  return fmt::format("{}{}", without_version(url), listing.version);
}

}  // namespace tutti::openstack
