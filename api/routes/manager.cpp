// What a client asks about the manager itself.

#include <array>
#include <climits>

#include <unistd.h>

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

/// Cloudify's command line takes it for no cluster if all three lists have the same address.
constexpr const char* own_address = "127.0.0.1";

Map show_manager() {
  std::array<char, HOST_NAME_MAX + 1> hostname{};
  ::gethostname(hostname.data(), hostname.size() - 1);
  Map fields = show_version();
  fields.set("hostname", hostname.data());
  fields.set("private_ip", own_address);
  fields.set("public_ip", own_address);
  fields.set("networks", Map{{"default", own_address}});
  fields.set("last_seen", format_time(current_time()));
  return fields;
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
             [](const Call& call) { return http::list_response(call, {show_manager()}); });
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
