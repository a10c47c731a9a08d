#pragma once

#include <string>
#include <string_view>

#include "storage/uploaded_plugins.hpp"
#include "workflows/manager/folders.hpp"

namespace tutti {

/// What `cfy plugins upload` sends: an archive of YAML files and, perhaps, a wagon.
struct PluginPackage {
  PluginRecord plugin;  ///< Its name, version, details and tasks.
  OrderedMap<std::string> files;
};

/// Throws Error, with the code `invalid_plugin_error`.
[[nodiscard]] PluginPackage read_plugin_package(const Folders& folders, std::string_view archive);

/// Of a plugin's YAML files, the one for a DSL version such as "1_4": the one named for it, else
/// the one named for none, else the first.
[[nodiscard]] const std::pair<std::string, std::string>& file_for_version(
    const OrderedMap<std::string>& files, std::string_view dsl_version);

}  // namespace tutti
