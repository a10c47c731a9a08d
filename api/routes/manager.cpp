// What a client asks about the manager itself.

#include "api/http/listing.hpp"
#include "api/routes/routes.hpp"
#include "core/version.hpp"
#include "storage/cluster.hpp"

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

/// Cloudify's command line takes it for no cluster if all three lists have the same address.
constexpr const char* own_address = "127.0.0.1";

Map show_manager(const std::string& name) {
  Map fields = show_version();
  fields.set("hostname", name);
  fields.set("private_ip", own_address);
  fields.set("public_ip", own_address);
  fields.set("networks", Map{{"default", own_address}});
  fields.set("last_seen", format_time(current_time()));
  return fields;
}

std::vector<Map> show_managers(const Manager& manager) {
  Cluster* cluster = manager.store.cluster();
  if (cluster == nullptr) return {show_manager(manager.settings.manager_name)};
  std::vector<Map> shown;
  for (const ManagerRecord& member : cluster->managers()) {
    Map fields = show_manager(member.name);
    fields.set("version", member.version);
    fields.set("last_seen", format_time(member.seen_at));
    fields.set("started_at", format_time(member.started_at));
    fields.set("state", member.state);
    fields.set("executions", member.executions);
    shown.emplace_back(std::move(fields));
  }
  return shown;
}

}  // namespace

void add_manager_routes(http::Router& router, Manager& manager) {
  const auto add_constant = [&](std::string_view path, const Value& body) {
    router.add("GET", path, [body](const Call&) { return http::json_response(body); });
  };
  add_constant("/version", show_version());
  add_constant("/provider/context",
               Map{{"id", "CONTEXT"}, {"name", "provider"}, {"context", Map{}}});

  add_constant("/idp", "local");
  router.add("GET", "/managers",
             [&](const Call& call) { return http::list_response(call, show_managers(manager)); });
  for (const char* path : {"/brokers", "/db-nodes"}) {
    router.add("GET", path, [](const Call& call) {
      const Map service{{"name", "tutti"}, {"host", own_address}, {"is_external", false}};
      return http::list_response(call, {service});
    });
  }
  for (const char* path : {"/status", "/cluster-status"}) {
    router.add("GET", path, [&](const Call& call) {
      return http::json_response(show_status(manager.store, call.options().flag("summary")));
    });
  }
}

}  // namespace tutti::api
