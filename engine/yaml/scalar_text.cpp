#include "engine/yaml/scalar_text.hpp"

namespace tutti::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

}  // namespace

std::size_t skip_anchor_and_tag(std::string_view text, std::size_t offset) {
  while (offset < text.size() && (text[offset] == '&' || text[offset] == '!')) {
    const std::size_t next = text.find_first_not_of(" \t", text.find_first_of(" \t\n", offset));
    if (next == npos || text[next] == '\n') break;
    offset = next;
  }
  return offset;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char quote = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    const bool escape = quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''";
    if (escape) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return npos;
}

bool starts_value(std::string_view text, std::size_t offset) {
  const std::size_t before = text.substr(0, offset).find_last_not_of(" \t");
  if (before == npos || is_among(text[before], "\n:[{,")) return true;
  return text[before] == '-' && (before == 0 || is_blank(text[before - 1]));
}

}  // namespace tutti::yaml
