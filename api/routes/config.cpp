// The settings that Cloudify's clients ask about. They come from the options of `tutti serve`.

#include <fmt/format.h>

#include "api/auth/permissions.hpp"
#include "api/http/errors.hpp"
#include "api/http/listing.hpp"
#include "api/routes/routes.hpp"
#include "engine/archive/rules.hpp"

namespace tutti::api {
namespace {

using http::Call;

std::vector<Map> show_settings(const ManagerSettings& settings) {
  const auto setting = [](const char* scope, const char* name, Value value) {
    return Map{{"name", name},          {"value", std::move(value)},
               {"scope", scope},        {"schema", Map{{"type", "number"}}},
               {"is_editable", false},  {"admin_only", false},
               {"updated_at", nullptr}, {"updater_name", nullptr}};
  };
  return {setting("rest", "blueprint_folder_max_files", max_archive_entries),
          setting("rest", "blueprint_folder_max_size_mb", max_unpacked_size >> 20),
          setting("rest", "default_page_size", http::default_page_size),
          setting("workflow", "subgraph_retries", settings.subgraph_retries),
          setting("workflow", "task_retries", settings.task_retries),
          setting("workflow", "task_retry_interval", to_seconds(settings.task_retry_interval))};
}

Map show_authorization() {
  List roles{Map{{"name", "default"}, {"type", "system_role"}}};
  Map permissions;
  for (const Role role :
       {Role::sys_admin, Role::manager, Role::user, Role::operations, Role::viewer}) {
    roles.emplace_back(Map{{"name", to_string(role)},
                           {"type", role == Role::sys_admin ? "system_role" : "tenant_role"}});
    for (const std::string& name : permissions_of(role)) {
      if (!permissions.contains(name)) permissions.set(name, List{});
      permissions.at(name).as_list().emplace_back(to_string(role));
    }
  }
  return {{"roles", std::move(roles)}, {"permissions", std::move(permissions)}};
}

Map named(const ManagerSettings& settings, const std::string& wanted) {
  for (Map& setting : show_settings(settings)) {
    const std::string& name = setting.get("name").as_string();
    if (wanted == name || wanted == setting.get("scope").as_string() + "." + name) {
      return std::move(setting);
    }
  }
  throw not_found("setting", wanted);
}

}  // namespace

void add_config_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/config", [&](const Call& call) {
    const std::string scope = call.options().text("scope").value_or("");
    List items;
    for (Map& setting : show_settings(manager.settings)) {
      if (scope.empty() || setting.get("scope") == scope) items.emplace_back(std::move(setting));
    }
    Map body{{"metadata", Map{}}, {"items", std::move(items)}};
    if (scope.empty()) body.set("authorization", show_authorization());
    return http::json_response(std::move(body));
  });
  router.add("GET", "/config/{name}", [&](const Call& call) {
    return http::json_response(named(manager.settings, call.id));
  });
  router.add("PUT", "/config/{name}", [&](const Call& call) -> http::Response {
    const Map setting = named(manager.settings, call.id);
    throw conflict(fmt::format("'{}' is not editable: {}", call.id,
                               setting.get("scope") == "rest"
                                   ? "it is a fixed limit"
                                   : "it is an option of `tutti serve`, and of each execution"));
  });
}

}  // namespace tutti::api
