// What a client asks about the manager itself.

#include "api/http/listing.hpp"
#include "api/routes/routes.hpp"
#include "core/version.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show_version() {
  return {{"version", version()},      {"edition", "community"}, {"distribution", "tutti"},
          {"distro_release", nullptr}, {"build", nullptr},       {"date", nullptr},
          {"commit", nullptr}};
}

bool store_answers(const Store& store) {
  try {
    static_cast<void>(store.accounts.has_users());
    return true;
  } catch (const Error&) {
    return false;
  }
}

Map show_status(const Store& store, bool summary) {
  const bool works = store_answers(store);
  const Map services{{"Tutti", Map{{"status", "Active"}}},
                     {"Store", Map{{"status", works ? "Active" : "Inactive"}}}};
  return {{"status", works ? "OK" : "Fail"}, {"services", summary ? Map{} : services}};
}

std::vector<Map> show_plugins(const Registry& registry) {
  std::vector<Map> plugins;
  for (const Plugin& plugin : registry.plugins()) {
    plugins.push_back({{"id", plugin.name},
                       {"name", plugin.name},
                       {"package_name", "cloudify-" + plugin.name + "-plugin"},
                       {"package_version", version()},
                       {"installation_state", List{}},
                       {"implementations", plugin.executors.keys()}});
  }
  return plugins;
}

}  // namespace

void add_manager_routes(http::Router& router, Manager& manager) {
  const auto add_constant = [&](std::string_view path, const Value& body) {
    router.add("GET", path, [body](const Call&) { return http::json_response(body); });
  };
  add_constant("/version", show_version());
  add_constant("/provider/context",
               Map{{"id", "CONTEXT"}, {"name", "provider"}, {"context", Map{}}});

  // Empty lists tell Cloudify's command line that this is no cluster.
  for (const char* path : {"/managers", "/brokers", "/db-nodes"}) {
    router.add("GET", path, [](const Call& call) { return http::list_response(call, {}); });
  }
  router.add("GET", "/status", [&](const Call& call) {
    return http::json_response(show_status(manager.store, call.options().flag("summary")));
  });
  router.add("GET", "/plugins", [&](const Call& call) {
    return http::list_response(call, show_plugins(manager.registry));
  });
}

}  // namespace tutti::api
