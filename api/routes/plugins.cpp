// The plugins in the program, which have executors, and the uploaded ones, which have only types.

#include <algorithm>

#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/transfers.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "engine/archive/archive.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/fleet/plugin_package.hpp"
#include "workflows/manager/manager.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

const Strings package_fields{"archive_name",
                             "package_source",
                             "distribution",
                             "distribution_release",
                             "distribution_version",
                             "supported_platform",
                             "wheels",
                             "supported_py_versions",
                             "blueprint_labels",
                             "labels",
                             "resource_tags"};

PluginRecord record_of(const Plugin& built_in) {
  return {.id = built_in.name,
          .name = "cloudify-" + built_in.name + "-plugin",
          .version = std::string{version()},
          .title = built_in.name,
          .tasks = built_in.executors.keys()};
}

Map show(const Registry& registry, const PluginRecord& plugin) {
  const bool is_built_in = plugin.key == 0;
  Strings served;
  Strings unserved;
  for (const std::string& task : plugin.tasks) {
    (registry.find(task) || find_workflow(task) ? served : unserved).push_back(task);
  }
  Map fields = with_ownership({{"id", plugin.id},
                               {"name", is_built_in ? plugin.id : plugin.name},
                               {"package_name", plugin.name},
                               {"package_version", plugin.version},
                               {"title", plugin.title},
                               {"is_built_in", is_built_in},
                               {"implementations", served},
                               {"unserved_implementations", unserved},
                               {"installation_state", List{}},
                               {"yaml_url_path", nullptr},
                               {"uploaded_at", nullptr}},
                              plugin.ownership);
  for (const std::string& name : package_fields) fields.set(name, plugin.details.get(name));
  if (is_built_in) {
    for (const char* name : {"tenant_name", "created_by", "created_at"}) fields.set(name, nullptr);
    for (const char* name : {"visibility", "resource_availability"}) fields.set(name, "global");
    return fields;
  }
  fields.set("uploaded_at", show_time(plugin.ownership.created_at));
  fields.set("yaml_url_path", fmt::format("plugin:{}?version={}", plugin.name, plugin.version));
  return fields;
}

const Plugin* built_in(const Registry& registry, const std::string& id) {
  const auto found = std::ranges::find(registry.plugins(), id, &Plugin::name);
  return found == registry.plugins().end() ? nullptr : &*found;
}

PluginRecord uploaded(const Manager& manager, const Call& call) {
  if (built_in(manager.registry, call.id) != nullptr) {
    throw invalid(fmt::format("plugin '{}' is a part of the program, not an upload", call.id),
                  "illegal_action_error");
  }
  return manager.store.plugins.get(call.caller.reach(), call.id);
}

http::Response respond(const Manager& manager, const Call& call, const PluginRecord& plugin,
                       int status = 200) {
  return http::json_response(http::Selection{call}.apply(show(manager.registry, plugin)), status);
}

http::Response list(const Manager& manager, const Call& call) {
  std::vector<Map> items;
  for (const Plugin& plugin : manager.registry.plugins()) {
    items.push_back(show(manager.registry, record_of(plugin)));
  }
  for (const PluginRecord& plugin : manager.store.plugins.list(call.caller.reach(), {}).items) {
    items.push_back(show(manager.registry, plugin));
  }
  Strings fields = show(manager.registry, {}).keys();
  std::swap(fields.front(), *std::ranges::find(fields, "package_name"));  // for `_search`
  return http::list_response(call, http::list_query(call), items, fields);
}

http::Response upload(Manager& manager, const Call& call) {
  const http::Fields options = call.options();
  const Ownership ownership = new_ownership(options, call.caller);
  std::string downloaded;
  const std::string_view archive = sent_or_fetched(manager.blueprints, call.request.body, options,
                                                   "plugin_archive_url", downloaded);
  PluginPackage package = read_plugin_package(manager.folders, archive);
  PluginRecord& plugin = package.plugin;
  plugin.id = random_uuid();
  plugin.ownership = ownership;
  plugin.title = options.text("title").value_or(plugin.name);
  check_display_text("'title'", plugin.title);
  manager.store.plugins.add(plugin, package.files, archive);
  return respond(manager, call, manager.store.plugins.get(call.caller.reach(), plugin.id), 201);
}

http::Response edit(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  PluginRecord plugin = uploaded(manager, call);
  require_a_change(body, {"title", "visibility", "creator"});
  change_ownership(body, call.caller, manager.store, plugin.ownership);
  plugin.title = body.text("title").value_or(plugin.title);
  check_display_text("'title'", plugin.title);
  manager.store.plugins.save_details(plugin);
  return respond(manager, call, plugin);
}

http::Response download_yaml(const Manager& manager, const Call& call) {
  if (const Plugin* plugin = built_in(manager.registry, call.id)) {
    if (plugin->type_library.empty()) throw not_found("the YAML of plugin", call.id);
    return download_response("plugin.yaml", std::string{plugin->type_library});
  }
  const OrderedMap<std::string> files = manager.store.plugins.files(uploaded(manager, call).key);
  const std::string asked = call.options().text("dsl_version").value_or("");
  return download_response("plugin.yaml",
                           file_for_version(files, replace_all(asked, "cloudify_dsl_", "")).second);
}

}  // namespace

void add_plugin_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/plugins", [&](const Call& call) { return list(manager, call); });
  router.add("POST", "/plugins", [&](const Call& call) { return upload(manager, call); });
  router.add("GET", "/plugins/{id}", [&](const Call& call) {
    const Plugin* plugin = built_in(manager.registry, call.id);
    return respond(manager, call, plugin != nullptr ? record_of(*plugin) : uploaded(manager, call));
  });
  router.add("GET", "/plugins/{id}/yaml",
             [&](const Call& call) { return download_yaml(manager, call); });
  router.add("GET", "/plugins/{id}/archive", [&](const Call& call) {
    std::string archive = manager.store.plugins.archive(uploaded(manager, call).key);
    const std::string name = call.id + "." + archive_type(archive).value();
    return download_response(name, std::move(archive));
  });
  for (const char* path : {"/plugins/{id}", "/plugins/{id}/set-visibility"}) {
    router.add("PATCH", path,
               at_once(manager.store, [&](const Call& call) { return edit(manager, call); }));
  }
  router.add("DELETE", "/plugins/{id}", [&](const Call& call) {
    const bool force = call.body().flag("force") || call.options().flag("force");
    manager.store.plugins.remove(uploaded(manager, call), force);
    return http::Response{204};
  });
}

}  // namespace tutti::api
