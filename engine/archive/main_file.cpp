#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/some_of.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/csar.hpp"
#include "engine/archive/rules.hpp"
#include "engine/reading/location.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;
using reading::is_file;

std::vector<std::string> yaml_files(const Path& folder) {
  std::error_code error;
  const fs::directory_iterator children{folder, error};
  if (error) throw invalid(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::vector<std::string> names;
  for (const fs::directory_entry& child : children) {
    const std::string name = child.path().filename();
    const std::string extension = ascii_lower(child.path().extension().native());
    if ((extension == ".yaml" || extension == ".yml") && !name.starts_with('.') && is_file(child)) {
      names.push_back(name);
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string describe(const Strings& names) {
  if (names.empty()) return "there is no YAML file at its top level";
  return "its top level has " + some_of(names, 10);
}

[[noreturn]] void refuse(const std::string& message) {
  throw invalid(to_printable_utf8(message));
}

Path named_file(const Path& folder, const std::string& name) {
  if (leads_outside(name) || name.find('\0') != std::string::npos) {
    refuse(fmt::format("the main file '{}' lies outside the blueprint", name));
  }
  Path file = folder / Path{name}.lexically_normal();
  if (is_file(file)) return file;
  const std::vector<std::string> names = yaml_files(folder);
  const std::string hint = did_you_mean(name, names);
  refuse(fmt::format("the blueprint has no file '{}': {}", name,
                     hint.empty() ? describe(names) : hint));
}

}  // namespace

Path find_main_file(const Path& folder, const std::string& name) {
  if (!name.empty()) return named_file(folder, name);
  if (const std::optional<Csar> csar = read_csar(folder); csar && !csar->entry_definitions.empty())
    return named_file(folder, csar->entry_definitions);
  if (Path usual = folder / "blueprint.yaml"; is_file(usual)) return usual;
  const std::vector<std::string> names = yaml_files(folder);
  if (names.size() == 1) return folder / names.front();
  refuse("the blueprint has no blueprint.yaml and no TOSCA.meta, so its main file must be named: " +
         describe(names));
}

}  // namespace tutti
