#include "workflows/fleet/plugin_imports.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "engine/cloudify/plugin_import.hpp"
#include "workflows/fleet/plugin_package.hpp"

namespace tutti {

std::optional<Path> PluginImports::find(const std::string& import) {
  const cloudify::PluginImport wanted{import};
  const ListQuery query{.filters = {{"package_name", {wanted.name()}}}};

  // As an import map, in which a plugin's id stands for its file. The tenant's own come last, and
  // so replace a global one of the same version.
  OrderedMap<Path> versions;
  const std::vector<PluginRecord> plugins = store_.plugins.list(reach_, query).items;
  for (const bool own : {false, true}) {
    for (const PluginRecord& plugin : plugins) {
      if ((plugin.ownership.tenant == reach_.tenant) != own) continue;
      versions.set(fmt::format("plugin:{}?version={}", plugin.name, plugin.version), plugin.id);
    }
  }
  const Path* best = wanted.best_in(versions);
  if (best == nullptr) return std::nullopt;

  const Key plugin = store_.plugins.get(reach_, best->string()).key;
  used_.push_back(plugin);
  if (!folder_) folder_.emplace();
  const Path place = folder_->path() / *best;
  make_private_folder(place);
  const OrderedMap<std::string> files = store_.plugins.files(plugin);
  for (const auto& [name, text] : files) write_file(place / name, text);

  std::string dsl_version;
  RE2::PartialMatch(read_file(main_file_), R"(tosca_definitions_version\W+cloudify_dsl_(\d_\d+))",
                    &dsl_version);
  return place / file_for_version(files, dsl_version).first;
}

}  // namespace tutti
