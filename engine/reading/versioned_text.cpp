#include "engine/reading/versioned_text.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::reading {
namespace {

bool applies(std::string_view line, std::string_view version) {
  if (line.size() < version.size()) return true;
  const std::string_view bound = line.substr(line.size() - version.size());
  line.remove_suffix(version.size());
  if (line.ends_with("# since ")) return version >= bound;
  if (line.ends_with("# until ")) return version <= bound;
  return true;
}

}  // namespace

std::string text_for_version(std::string_view text, int major, int minor) {
  const std::string version = fmt::format("{}_{}", major, minor);
  std::vector<std::string> lines = split(text, "\n");
  for (std::string& line : lines) {
    // Emptied rather than removed, so that a diagnostic's line number is that of the file.
    if (!applies(line, version)) line.clear();
  }
  return join(lines, "\n");
}

}  // namespace tutti::reading
