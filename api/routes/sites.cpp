#include <cmath>

#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "workflows/manager/manager.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

struct Position {
  std::optional<double> latitude;
  std::optional<double> longitude;
};

std::optional<double> read_degrees(std::string_view text, double limit) {
  const auto degrees = parse_number<double>(text);
  return degrees && std::abs(*degrees) <= limit ? degrees : std::nullopt;
}

Position read_position(const std::string& location) {
  const Strings parts = split(location, ",");
  if (parts.size() != 2) return {};
  return {read_degrees(trim(parts[0]), 90), read_degrees(trim(parts[1]), 180)};
}

Map show(const SiteRecord& site, const http::Selection& /*selection*/) {
  const Position position = read_position(site.location);
  return with_ownership({{"name", site.name},
                         {"location", or_null(site.location)},
                         {"latitude", position.latitude},
                         {"longitude", position.longitude}},
                        site.ownership);
}

/// An empty location takes the site's away.
void read_location(const http::Fields& body, SiteRecord& site) {
  if (!body.has("location")) return;
  site.location = body.text("location").value_or("");
  if (site.location.empty()) return;
  const Position position = read_position(site.location);
  if (!position.latitude || !position.longitude) {
    throw invalid("'location' must be a latitude and a longitude in degrees: 32.07,34.78");
  }
  site.location = fmt::format("{}, {}", *position.latitude, *position.longitude);
}

}  // namespace

void add_site_routes(http::Router& router, Manager& manager) {
  Sites& sites = manager.store.sites;
  router.add("GET", "/sites", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, sites.list(call.caller.reach(), query), show);
  });
  router.add("GET", "/sites/{name}", [&](const Call& call) {
    return http::item_response(call, sites.get(call.caller.reach(), call.id), show);
  });
  router.add("PUT", "/sites/{name}", [&](const Call& call) {
    check_id("site name", call.id);
    const http::Fields body = call.body();
    SiteRecord site{.name = call.id, .ownership = new_ownership(body, call.caller)};
    read_location(body, site);
    sites.add(site);
    return http::item_response(call, site, show);
  });
  const auto edit = [&](const Call& call) {
    const http::Fields body = call.body();
    SiteRecord site = sites.get(call.caller.reach(), call.id);
    read_location(body, site);
    widen_visibility(body, call.caller, site.ownership);
    site.name = body.text("new_name").value_or(site.name);
    check_id("'new_name'", site.name);
    sites.save(site);
    return http::item_response(call, site, show);
  };
  router.add("POST", "/sites/{name}", at_once(manager.store, edit));
  router.add("DELETE", "/sites/{name}", [&](const Call& call) {
    sites.remove(sites.get(call.caller.reach(), call.id).key);
    return http::Response{204};
  });
}

}  // namespace tutti::api
