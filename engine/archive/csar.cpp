#include "engine/archive/csar.hpp"

#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/ordered_map.hpp"
#include "core/text.hpp"
#include "engine/yaml/source.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_meta_size = std::size_t{16} << 20;

/// "Key: value" lines up to the first empty one; a line that begins with a space goes on.
OrderedMap<std::string> first_block(const yaml::Source& source) {
  OrderedMap<std::string> block;
  std::string* last = nullptr;
  std::size_t number = 0;
  for (const std::string& line : split(source.text(), "\n")) {
    ++number;
    const std::string_view text = trim(line);
    if (text.empty() && last != nullptr) break;
    if (text.empty() || text.starts_with('#')) continue;
    if (line.starts_with(' ') && last != nullptr) {
      last->append(last->empty() ? "" : " ").append(text);
      continue;
    }
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos)
      throw invalid(
          fmt::format("line {} of {} is not of the form 'Key: value'", number, source.name()));
    last = &block.set(std::string{trim(text.substr(0, colon))},
                      std::string{trim(text.substr(colon + 1))});
  }
  return block;
}

/// A name with a space in it stands in double quotes.
std::vector<std::string> file_names(const std::string& list) {
  std::vector<std::string> names;
  std::istringstream stream{replace_all(list, ",", " ")};
  for (std::string name; stream >> std::quoted(name);) names.push_back(name);
  return names;
}

}  // namespace

std::optional<Csar> read_csar(const Path& folder) {
  std::vector<std::string> found;
  for (const char* name : {"TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"}) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored)) found.emplace_back(name);
  }
  if (found.empty()) return std::nullopt;
  if (found.size() > 1) throw invalid("a CSAR may hold only one TOSCA.meta, and this has two");
  const std::string& name = found.front();
  const OrderedMap<std::string> block =
      first_block({name, read_file(folder / name, max_meta_size)});

  const std::string& version = block.get("CSAR-Version");
  if (!version.empty() && !version.starts_with("1.") && !version.starts_with("2."))
    throw invalid(fmt::format("{} has the unknown CSAR-Version '{}'", name, version));
  Csar csar{folder, block.get("Entry-Definitions"), file_names(block.get("Other-Definitions"))};
  std::string& entry = csar.entry_definitions;
  if (entry.starts_with('"') && !file_names(entry).empty()) entry = file_names(entry).front();
  if (entry.starts_with('/')) entry.erase(0, 1);
  if (entry.empty() && !version.starts_with("2.")) {
    const std::vector<std::string> keys = block.keys();
    const std::string* slip = nearest_name("Entry-Definitions", keys);
    throw invalid(fmt::format("{} does not name its Entry-Definitions{}", name,
                              slip != nullptr && !block.get(*slip).empty()
                                  ? fmt::format(": '{}' is misspelt", *slip)
                                  : ""));
  }
  return csar;
}

std::optional<Csar> find_csar(const Path& main_file, const std::optional<Path>& limit) {
  constexpr int most_levels = 5;
  Path folder = main_file.parent_path();
  for (int level = 0; level < most_levels && (!limit || resolve_inside(*limit, folder));
       ++level, folder = folder.parent_path()) {
    try {
      std::optional<Csar> csar = read_csar(folder);
      const bool is_entry =
          csar && (csar->entry_definitions.empty()
                       ? level == 0
                       : (folder / csar->entry_definitions).lexically_normal() == main_file);
      if (is_entry) return csar;
    } catch (const Error&) {
      return std::nullopt;  // The main file was named, so it can do without.
    }
  }
  return std::nullopt;
}

}  // namespace tutti
