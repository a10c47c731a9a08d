#include "engine/cloudify/location.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/library/base_types.hpp"
#include "engine/cloudify/plugin_import.hpp"
#include "engine/yaml/source.hpp"

namespace tutti::cloudify {
namespace {

namespace fs = std::filesystem;
using Kind = Location::Kind;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view base_types_id = "cloudify";
constexpr auto map_hint = "an import map can name a local file for it";

bool is_file(const Path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

Path resolved(const Path& path) {
  std::error_code error;
  const Path absolute = fs::absolute(path, error);
  Path result = fs::weakly_canonical(absolute, error);
  return error ? absolute : result;
}

/// A link to a file is not followed here, so that what it imports lies beside the link.
Path with_resolved_folder(const Path& file) {
  return resolved(file.has_parent_path() ? file.parent_path() : ".") / file.filename();
}

/// `context` gives what an import inherits from its importer.
Location file_at(const Path& path, const Path& name, Location context) {
  context.kind = Kind::file;
  context.path = with_resolved_folder(path);
  context.id = resolved(path).string();
  context.name = name.lexically_normal().string();
  if (context.root) {
    const Path inside = context.path.lexically_relative(resolved(*context.root)).string();
    const bool imported = !context.blueprint.empty();
    context.name =
        imported ? fmt::format("{}{}/{}", blueprint_scheme, context.blueprint, inside.string())
                 : inside.string();
  }
  return context;
}

Location main_file_at(const Path& path, const Path& name, Location context) {
  Location location = file_at(path, name, std::move(context));
  location.script_folder = location.path.parent_path();
  return location;
}

Location elsewhere(Kind kind, std::string id, std::string name, Location context) {
  context.kind = kind;
  context.id = std::move(id);
  context.name = std::move(name);
  context.path.clear();
  return context;
}

Location bundled(std::string_view library, const Location& importer) {
  return elsewhere(Kind::bundled, std::string{library}, fmt::format("<bundled {} types>", library),
                   importer);
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

std::string path_of_file_url(std::string_view url) {
  for (const std::string_view prefix : {"file://localhost/", "file:///"}) {
    if (url.starts_with(prefix)) return percent_decoded(url.substr(prefix.size() - 1));
  }
  return percent_decoded(url.substr(url.starts_with("file://") ? 7 : 5));
}

/// Where the path of a URL begins and ends.
std::pair<std::size_t, std::size_t> path_range(std::string_view url) {
  const std::size_t end = std::min(url.find_first_of("?#"), url.size());
  return {std::min(url.find('/', url.find("://") + 3), end), end};
}

std::string join_url(std::string_view base, const std::string& relative) {
  const auto [begin, end] = path_range(base);
  const Path folder = Path{"/"} / Path{base.substr(begin, end - begin)}.parent_path();
  return std::string{base.substr(0, begin)} + (folder / relative).lexically_normal().string();
}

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

Location locate_url(const std::string& url, const Location& importer, const ParseOptions& options) {
  const auto [begin, end] = path_range(url);
  const Path path = url.substr(begin, end - begin);
  if (is_variant_of(path, "types") &&
      path.parent_path().parent_path().string().ends_with("/spec/cloudify")) {
    return bundled(base_types_id, importer);
  }
  for (const TypeLibrary& library : options.libraries) {
    if (is_variant_of(path, "plugin") && contains(path.string(), library.plugin + "-plugin")) {
      return bundled(library.plugin, importer);
    }
  }
  if (!options.fetch) {
    throw ImportError{fmt::format("'{}' is not bundled, and the network is not in use", url),
                      map_hint};
  }
  return elsewhere(Kind::url, url, url, importer);
}

Location locate_file(const std::string& written, const Location& importer) {
  if (importer.kind != Kind::file) {
    throw ImportError{
        fmt::format("'{}' is a local file, which a remote one may not import", written)};
  }
  const Path path = importer.path.parent_path() / written;
  if (written.find('\0') != npos ||
      (importer.root && !(resolve_inside(*importer.root, path) &&
                          resolve_inside(*importer.root, path.parent_path())))) {
    throw ImportError{fmt::format("import '{}' lies outside the blueprint's folder", written)};
  }
  if (is_file(path)) return file_at(path, Path{importer.name}.parent_path() / written, importer);
  if (names_base_types(written)) return bundled(base_types_id, importer);
  const bool beside_main_file =
      is_file(importer.script_folder / Path{written}.relative_path()) && !contains(written, "..");
  throw ImportError{
      fmt::format("import '{}' was not found", written),
      beside_main_file ? "a path is relative to the file that imports it" : similar_file(path)};
}

/// Whoever runs Tutti wrote the import map, so its files are not confined.
Location locate_mapped(const std::string& import, const Path& file, Location context) {
  if (!is_file(file)) {
    throw ImportError{
        fmt::format("the import map gives '{}' for '{}', which is no file", file.string(), import)};
  }
  if (import.starts_with(blueprint_scheme)) {
    return main_file_at(file, file, {.blueprint = import.substr(blueprint_scheme.size())});
  }
  Location location = file_at(file, file, {.script_folder = context.script_folder});
  location.blueprint = std::move(context.blueprint);
  return location;
}

Location locate_blueprint(const std::string& id, const ParseOptions& options) {
  const std::optional<Path> file =
      options.find_blueprint ? options.find_blueprint(id) : std::nullopt;
  if (!file) {
    throw ImportError{fmt::format("blueprint '{}' was not found", id),
                      options.find_blueprint ? "upload it first" : map_hint};
  }
  return main_file_at(*file, *file, {.root = file->parent_path(), .blueprint = id});
}

Location locate_plugin(const std::string& import, const Location& importer,
                       const ParseOptions& options) {
  const PluginImport wanted{import};
  if (const Path* file = wanted.best_in(options.import_map))
    return locate_mapped(import, *file, importer);
  std::string hint = map_hint;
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

ImportError::ImportError(const std::string& message, std::string hint)
    : Error{Kind::invalid, message}, hint_{std::move(hint)} {}

std::string similar_file(const Path& missing) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry{missing.parent_path(), error};
       !error && entry != fs::directory_iterator{}; entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::sort(names.begin(), names.end());
  return did_you_mean(missing.filename().string(), names);
}

bool is_url(std::string_view text) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
  return text.starts_with("file:") ||
         (end != 0 && end != npos && text.substr(end).starts_with("://"));
}

Location locate_main_file(const Path& file, const ParseOptions& options) {
  if (options.root && !resolve_inside(*options.root, resolved(file))) {
    throw invalid(fmt::format("the main file '{}' lies outside the blueprint's folder",
                              file.filename().string()));
  }
  return main_file_at(file, file, {.root = options.root});
}

Location locate_import(const std::string& import, const Location& importer,
                       const ParseOptions& options) {
  if (const Path* file = options.import_map.find(import))
    return locate_mapped(import, *file, importer);
  if (import.starts_with(blueprint_scheme))
    return locate_blueprint(import.substr(blueprint_scheme.size()), options);
  if (import.starts_with(plugin_scheme)) return locate_plugin(import, importer, options);
  if (import.starts_with("file:")) return locate_file(path_of_file_url(import), importer);
  if (is_url(import)) return locate_url(import, importer, options);
  if (importer.kind == Kind::file) return locate_file(import, importer);
  if (names_base_types(import)) return bundled(base_types_id, importer);
  return locate_url(join_url(importer.id, import), importer, options);
}

std::string read_location(const Location& location, int minor_version,
                          const ParseOptions& options) {
  if (location.kind == Kind::url) return options.fetch(location.id);
  if (location.kind == Kind::file) {
    std::error_code error;
    if (fs::file_size(location.path, error) > yaml::max_file_size && !error) {
      throw invalid(fmt::format("{} is larger than the limit of {} MiB", location.name,
                                yaml::max_file_size >> 20));
    }
    return read_file(location.path, yaml::max_file_size);
  }
  for (const TypeLibrary& library : options.libraries) {
    if (library.plugin == location.id) return std::string{library.text};
  }
  return base_types(minor_version);
}

}  // namespace tutti::cloudify
