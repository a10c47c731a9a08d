#include "engine/tosca/profiles.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/tosca/grammar.hpp"
#include "engine/yaml/document.hpp"

namespace tutti::tosca {
namespace {

namespace fs = std::filesystem;

// A template may lie in a folder as large as a home.
constexpr std::size_t max_entries = 5000;
constexpr std::size_t max_profile_size = std::size_t{8} << 20;

std::optional<std::string> profile_in(const Path& file) {
  try {
    const std::string bytes = read_file(file, max_profile_size);
    const yaml::Source source{file.string(), bytes};
    if (!contains(source.text(), "tosca_2_0") || !contains(source.text(), "profile"))
      return std::nullopt;
    const yaml::Document document{file.string(), bytes, yaml::Version::v1_2};
    const yaml::Node::Entry* entry = document.root().find("profile");
    if (entry != nullptr && entry->value->scalar.is_string())
      return entry->value->scalar.as_string();
  } catch (const Error&) {
    return std::nullopt;  // What cannot be read is no profile, and need not be one.
  }
  return std::nullopt;
}

/// Breadth first and by name, so the nearest file wins. Below the top only YAML files are opened.
void add_profiles(const Path& top, const std::optional<Path>& root, OrderedMap<Path>& profiles) {
  std::size_t seen = 0;
  for (std::deque<Path> folders{top}; !folders.empty() && seen < max_entries; folders.pop_front()) {
    std::vector<Path> paths;
    std::error_code error;
    for (fs::directory_iterator entry{folders.front(), error};
         !error && entry != fs::directory_iterator{} && ++seen < max_entries;
         entry.increment(error)) {
      if (!entry->path().filename().string().starts_with('.')) paths.push_back(entry->path());
    }
    std::sort(paths.begin(), paths.end());
    for (const Path& path : paths) {
      if (fs::is_directory(fs::symlink_status(path, error))) folders.push_back(path);
      const bool likely =
          folders.front() == top || is_among(path.extension().native(), {".yaml", ".yml"});
      if (!likely || !reading::is_file(path) || (root && !resolve_inside(*root, path))) continue;
      const std::optional<std::string> name = profile_in(path);
      if (name && !profiles.contains(*name)) profiles.set(*name, path);
    }
  }
}

}  // namespace

bool is_simple_profile(std::string_view name) {
  return is_among(name, {"org.oasis-open.simple:2.0", "org.oasis-open.tosca.simple:2.0"});
}

reading::Location Profiles::locate(const std::string& name) {
  if (const Path* file = options_.import_map.find(name))
    return reading::locate_mapped(name, *file, main_);
  if (!own_) {
    add_profiles(main_.script_folder, main_.root, own_.emplace());
    if (main_.root) add_profiles(fs::weakly_canonical(*main_.root), main_.root, *own_);
  }
  if (const Path* file = own_->find(name)) {
    if (auto found = reading::find_file(file->lexically_relative(main_.script_folder), main_))
      return *found;
  }
  if (!on_path_) {
    on_path_.emplace();
    for (const Path& folder : options_.profile_path) add_profiles(folder, std::nullopt, *on_path_);
  }
  if (const Path* file = on_path_->find(name)) return reading::locate_mapped("", *file, main_);

  Strings known = own_->keys();
  for (const auto& entry : *on_path_) known.push_back(entry.first);
  const std::string hint = did_you_mean(name, known);
  throw reading::ImportError{
      fmt::format("profile '{}' was not found", name),
      hint.empty() ? "put its file beside the template, or give its folder as --profile-path"
                   : hint};
}

}  // namespace tutti::tosca
