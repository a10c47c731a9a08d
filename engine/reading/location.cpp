#include "engine/reading/location.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/yaml/source.hpp"

namespace tutti::reading {
namespace {

namespace fs = std::filesystem;
using Kind = Location::Kind;

constexpr auto npos = std::string_view::npos;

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

Location elsewhere(Kind kind, std::string id, std::string name, Location context) {
  context.kind = kind;
  context.id = std::move(id);
  context.name = std::move(name);
  context.path.clear();
  return context;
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

/// Where the path of a URL begins and ends.
std::pair<std::size_t, std::size_t> path_range(std::string_view url) {
  const std::size_t end = std::min(url.find_first_of("?#"), url.size());
  return {std::min(url.find('/', url.find("://") + 3), end), end};
}

}  // namespace

ImportError::ImportError(const std::string& message, std::string hint)
    : Error{Kind::invalid, message}, hint_{std::move(hint)} {}

bool is_file(const Path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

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

std::string path_of_file_url(std::string_view url) {
  for (const std::string_view prefix : {"file://localhost/", "file:///"}) {
    if (url.starts_with(prefix)) return percent_decoded(url.substr(prefix.size() - 1));
  }
  return percent_decoded(url.substr(url.starts_with("file://") ? 7 : 5));
}

std::string join_url(std::string_view base, const std::string& relative) {
  const auto [begin, end] = path_range(base);
  const Path folder = Path{"/"} / Path{base.substr(begin, end - begin)}.parent_path();
  return std::string{base.substr(0, begin)} + (folder / relative).lexically_normal().string();
}

Path path_of_url(std::string_view url) {
  const auto [begin, end] = path_range(url);
  return url.substr(begin, end - begin);
}

Location locate_main_file(const Path& file, Location context) {
  if (context.root && !resolve_inside(*context.root, resolved(file))) {
    throw invalid(fmt::format("the main file '{}' lies outside the blueprint's folder",
                              file.filename().string()));
  }
  Location location = file_at(file, file, std::move(context));
  location.script_folder = location.path.parent_path();
  return location;
}

Location bundled(std::string_view library, const Location& importer) {
  return elsewhere(Kind::bundled, std::string{library}, fmt::format("<bundled {} types>", library),
                   importer);
}

Location locate_url(const std::string& url, const Location& importer, const ParseOptions& options) {
  if (!options.fetch) {
    throw ImportError{fmt::format("'{}' is not bundled, and the network is not in use", url),
                      import_map_hint};
  }
  return elsewhere(Kind::url, url, url, importer);
}

std::optional<Location> find_file(const std::string& written, const Location& importer) {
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
  if (!is_file(path)) return std::nullopt;
  return file_at(path, Path{importer.name}.parent_path() / written, importer);
}

ImportError missing_file(const std::string& written, const Location& importer) {
  const bool beside_main_file =
      is_file(importer.script_folder / Path{written}.relative_path()) && !contains(written, "..");
  return ImportError{fmt::format("import '{}' was not found", written),
                     beside_main_file ? "a path is relative to the file that imports it"
                                      : similar_file(importer.path.parent_path() / written)};
}

Location locate_mapped(const std::string& import, const Path& file, Location context) {
  if (!is_file(file)) {
    throw ImportError{
        fmt::format("the import map gives '{}' for '{}', which is no file", file.string(), import)};
  }
  if (import.starts_with(blueprint_scheme)) {
    return locate_main_file(file, {.blueprint = import.substr(blueprint_scheme.size())});
  }
  Location location = file_at(file, file, {.script_folder = context.script_folder});
  location.blueprint = std::move(context.blueprint);
  return location;
}

std::string read_location(const Location& location, const ParseOptions& options) {
  if (location.kind == Kind::url) return options.fetch(location.id);
  if (location.kind == Kind::bundled) {
    for (const TypeLibrary& library : options.libraries) {
      if (library.plugin == location.id) return std::string{library.text};
    }
    throw not_found("library", location.id);
  }
  std::error_code error;
  if (fs::file_size(location.path, error) > yaml::max_file_size && !error) {
    throw invalid(fmt::format("{} is larger than the limit of {} MiB", location.name,
                              yaml::max_file_size >> 20));
  }
  return read_file(location.path, yaml::max_file_size);
}

}  // namespace tutti::reading
