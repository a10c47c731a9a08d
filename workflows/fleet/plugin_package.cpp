#include "workflows/fleet/plugin_package.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/yaml/read_value.hpp"
#include "workflows/manager/names.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

constexpr const char* invalid_plugin = "invalid_plugin_error";
constexpr std::size_t max_text_size = std::size_t{16} << 20;

/// Empty for what is no map.
const Map& entries(const Value& value) {
  static const Map none;
  return value.is_map() ? value.as_map() : none;
}

/// Adds what a file maps to its own plugins, less the plugin's name.
void collect_tasks(const Value& file, std::set<std::string>& tasks) {
  const auto collect = [&](const Value& mappings, std::string_view long_form) {
    for (const auto& [name, mapping] : entries(mappings)) {
      const Value& text = mapping.is_map() ? mapping[long_form] : mapping;
      if (!text.is_string()) continue;
      for (const auto& [plugin, definition] : entries(file["plugins"])) {
        if (!text.as_string().starts_with(plugin + ".")) continue;
        tasks.insert(text.as_string().substr(plugin.size() + 1));
      }
    }
  };
  collect(file["workflows"], "mapping");
  for (const char* section : {"node_types", "relationships"}) {
    for (const auto& [type, definition] : entries(file[section])) {
      for (const char* side : {"interfaces", "source_interfaces", "target_interfaces"}) {
        for (const auto& [name, operations] : entries(definition[side])) {
          collect(operations, "implementation");
        }
      }
    }
  }
}

/// A wagon is an archive of Python wheels, with a description of them.
Map describe_wagon(const Folders& folders, const Path& wagon) {
  const TemporaryFolder unpacked = folders.unpack(read_file(wagon));
  const Path file = unpacked.path() / "package.json";
  if (!fs::is_regular_file(file)) {
    throw invalid(fmt::format("the wagon {} has no package.json", wagon.filename().string()));
  }
  const Value package = parse_json(read_file(file, max_text_size), 10);
  const Value& system = package["build_server_os_properties"];
  return {{"package_name", package["package_name"]},
          {"package_version", package["package_version"]},
          {"archive_name", package["archive_name"]},
          {"package_source", package["package_source"]},
          {"supported_platform", package["supported_platform"]},
          {"supported_py_versions", package["supported_python_versions"]},
          {"wheels", package["wheels"]},
          {"distribution", system["distribution"]},
          {"distribution_release", system["distribution_release"]},
          {"distribution_version", system["distribution_version"]}};
}

/// Takes from a YAML file what the wagon has not said.
void add_details(Map& details, const Value& file) {
  const auto add = [&](const char* name, const Value& value) {
    if (!details.get(name).truthy()) details.set(name, value);
  };
  for (const auto& [name, plugin] : entries(file["plugins"])) {
    add("package_name", plugin["package_name"]);
    add("package_version", plugin["package_version"]);
  }
  for (const char* section : {"labels", "blueprint_labels", "resource_tags"}) {
    add(section, file[section]);
  }
}

std::string required_detail(const Map& details, const char* name) {
  if (!details.get(name).truthy()) {
    throw invalid(fmt::format("neither a wagon nor the section 'plugins' gives '{}'", name));
  }
  std::string text = python_str(details.get(name));
  check_display_text(fmt::format("'{}'", name), text);
  return text;
}

PluginPackage read(const Folders& folders, std::string_view archive) {
  if (!archive_type(archive)) throw invalid("a plugin must come as a zip or tar archive");
  const TemporaryFolder folder = folders.unpack(archive);
  const std::set<Path> paths{fs::directory_iterator{folder.path()}, fs::directory_iterator{}};

  PluginPackage package;
  Map& details = package.plugin.details;
  for (const Path& path : paths) {
    if (!fs::is_regular_file(path)) continue;
    if (path.extension() == ".yaml" || path.extension() == ".yml") {
      package.files.set(path.filename().string(), read_file(path, max_text_size));
    } else if (path.extension() == ".wgn") {
      if (!details.empty()) throw invalid("a plugin's archive may hold only one wagon");
      details = describe_wagon(folders, path);
    }
  }
  if (package.files.empty()) throw invalid("a plugin's archive must hold a YAML file at its top");

  std::set<std::string> tasks;
  for (const auto& [name, text] : package.files) {
    const Value file = read_yaml_value(text, name);
    if (!file.is_map()) throw invalid(name + " must be a YAML mapping");
    collect_tasks(file, tasks);
    add_details(details, file);
  }
  package.plugin.tasks = {tasks.begin(), tasks.end()};
  package.plugin.name = required_detail(details, "package_name");
  package.plugin.version = required_detail(details, "package_version");
  check_id("'package_name'", package.plugin.name);
  return package;
}

}  // namespace

PluginPackage read_plugin_package(const Folders& folders, std::string_view archive) {
  try {
    return read(folders, archive);
  } catch (const Rejection& rejection) {
    throw Rejection{rejection.diagnostics(), invalid_plugin};
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw invalid(error.what(), invalid_plugin);
  }
}

const std::pair<std::string, std::string>& file_for_version(const OrderedMap<std::string>& files,
                                                            std::string_view dsl_version) {
  return *std::ranges::min_element(files, {}, [&](const auto& file) {
    std::string version;
    const bool is_versioned = RE2::PartialMatch(file.first, R"(_(\d_\d+)\.ya?ml$)", &version);
    if (is_versioned) return version == dsl_version ? 0 : 3;
    return file.first == "plugin.yaml" ? 1 : 2;
  });
}

}  // namespace tutti
