#include "cli/local/setup.hpp"

#include <fmt/format.h>

#include "cli/environment.hpp"
#include "core/error.hpp"
#include "engine/yaml/read_value.hpp"
#include "plugins/diamond/plugin.hpp"
#include "plugins/gcp/plugin.hpp"
#include "plugins/occi/plugin.hpp"
#include "plugins/openstack/plugin.hpp"
#include "plugins/sdk/loader.hpp"
#include "plugins/vcloud/plugin.hpp"

namespace tutti::cli {
namespace {

OrderedMap<Path> read_import_map(const Path& file) {
  const Value entries = read_yaml_value(read_file(file), file.string());
  if (!entries.is_map()) {
    throw invalid(fmt::format("{} must hold an object from imports to files, not {}", file.string(),
                              describe(entries.kind())));
  }
  OrderedMap<Path> import_map;
  for (const auto& [import, target] : entries.as_map()) {
    if (!target.is_string()) {
      throw invalid(fmt::format("{}: '{}' must be mapped to a file's name, not {}", file.string(),
                                import, describe(target.kind())));
    }
    import_map.set(import, file.parent_path() / target.as_string());
  }
  return import_map;
}

}  // namespace

Path data_folder(const Arguments& arguments) {
  if (!arguments.data_dir.empty()) return std::filesystem::absolute(arguments.data_dir);
  if (const Path state = environment("XDG_STATE_HOME"); state.is_absolute()) return state / "tutti";
  if (const Path home = environment("HOME"); home.is_absolute()) return home / ".local/state/tutti";
  throw invalid("neither XDG_STATE_HOME nor HOME is set: name a data folder with --data-dir");
}

ImportSettings import_settings(const Arguments& arguments) {
  ImportSettings settings{.offline = arguments.offline, .allow_private_addresses = true};
  if (!arguments.import_map.empty()) settings.import_map = read_import_map(arguments.import_map);
  return settings;
}

Registry load_registry(const Arguments& arguments) {
  Registry registry;
  for (const auto plugin :
       {openstack_plugin, gcp_plugin, vcloud_plugin, occi_plugin, diamond_plugin}) {
    registry.add(plugin());
  }
  const std::string named =
      arguments.plugins_dir.empty() ? environment("TUTTI_PLUGINS_DIR") : arguments.plugins_dir;
  load_plugins(named.empty() ? default_plugins_folder() : Path{named}, registry);
  return registry;
}

}  // namespace tutti::cli
