#include "engine/cloudify/library/base_types.hpp"

#include <string_view>

#include "core/text.hpp"
#include "embedded/cloudify_types.hpp"

namespace tutti {
namespace {

/// False for a line whose closing "# since 1_4" or "# until 1_2" leaves this version out.
bool applies(std::string_view line, int minor_version) {
  if (line.empty()) return true;
  const int bound = line.back() - '0';
  line.remove_suffix(1);
  if (line.ends_with("# since 1_")) return minor_version >= bound;
  if (line.ends_with("# until 1_")) return minor_version <= bound;
  return true;
}

}  // namespace

std::string base_types(int minor_version) {
  std::vector<std::string> lines = split(embedded::cloudify_types(), "\n");
  for (std::string& line : lines) {
    // Emptied rather than removed, so that a diagnostic's line number is that of types.yaml.
    if (!applies(line, minor_version)) line.clear();
  }
  return join(lines, "\n");
}

}  // namespace tutti
