#include "engine/cloudify/location.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/plugin_import.hpp"

namespace tutti::cloudify {
namespace {

using namespace reading;

/// "types.yaml", or one for a version, such as "types_1_3.yaml".
bool is_variant_of(const Path& file, const std::string& stem) {
  const std::string name = file.filename().string();
  return name == stem + ".yaml" || (name.starts_with(stem + "_") && name.ends_with(".yaml") &&
                                    name.substr(stem.size()).find_first_not_of("_v0123456789") ==
                                        name.size() - stem.size() - 5);
}

bool names_base_types(const Path& path) {
  return is_variant_of(path, "types") &&
         path.parent_path() == Path{base_types_import}.parent_path();
}

Location locate_remote(const std::string& url, const Location& importer,
                       const ParseOptions& options) {
  const Path path = path_of_url(url);
  if (is_variant_of(path, "types") &&
      path.parent_path().parent_path().string().ends_with("/spec/cloudify")) {
    return bundled(base_types_id, importer);
  }
  for (const TypeLibrary& library : options.libraries) {
    if (is_variant_of(path, "plugin") && contains(path.string(), library.plugin + "-plugin")) {
      return bundled(library.plugin, importer);
    }
  }
  return locate_url(url, importer, options);
}

Location locate_file(const std::string& written, const Location& importer) {
  if (std::optional<Location> file = find_file(written, importer)) return *file;
  if (names_base_types(written)) return bundled(base_types_id, importer);
  throw missing_file(written, importer);
}

Location locate_blueprint(const std::string& id, const ParseOptions& options) {
  const std::optional<Path> file =
      options.find_blueprint ? options.find_blueprint(id) : std::nullopt;
  if (!file) {
    throw ImportError{fmt::format("blueprint '{}' was not found", id),
                      options.find_blueprint ? "upload it first" : import_map_hint};
  }
  return locate_main_file(*file, {.root = file->parent_path(), .blueprint = id});
}

Location locate_plugin(const std::string& import, const Location& importer,
                       const ParseOptions& options) {
  const PluginImport wanted{import};
  if (const Path* file = wanted.best_in(options.import_map))
    return locate_mapped(import, *file, importer);
  if (const std::optional<Path> file =
          options.find_plugin ? options.find_plugin(import) : std::nullopt) {
    Location location = locate_main_file(*file, {.root = file->parent_path()});
    location.script_folder = importer.script_folder;
    location.blueprint = importer.blueprint;
    return location;
  }
  std::string hint = import_map_hint;
  for (const TypeLibrary& library : options.libraries) {
    if (wanted.name() == library.plugin ||
        wanted.name().ends_with("-" + library.plugin + "-plugin")) {
      return bundled(library.plugin, importer);
    }
    // Word by word, since the whole name of any plugin is near that of any other.
    for (const std::string& word : split(wanted.name(), "-")) {
      if (word == library.plugin || nearest_name(word, {library.plugin}) != nullptr)
        hint = fmt::format("did you mean 'cloudify-{}-plugin'?", library.plugin);
    }
  }
  throw ImportError{fmt::format("plugin '{}' is not bundled", wanted.name()), hint};
}

}  // namespace

Location locate_import(const std::string& import, const Location& importer,
                       const ParseOptions& options) {
  if (const Path* file = options.import_map.find(import))
    return locate_mapped(import, *file, importer);
  if (import.starts_with(blueprint_scheme))
    return locate_blueprint(import.substr(blueprint_scheme.size()), options);
  if (import.starts_with(plugin_scheme)) return locate_plugin(import, importer, options);
  if (import.starts_with("file:")) return locate_file(path_of_file_url(import), importer);
  if (is_url(import)) return locate_remote(import, importer, options);
  if (importer.kind == Location::Kind::file) return locate_file(import, importer);
  if (names_base_types(import)) return bundled(base_types_id, importer);
  return locate_remote(join_url(importer.id, import), importer, options);
}

}  // namespace tutti::cloudify
