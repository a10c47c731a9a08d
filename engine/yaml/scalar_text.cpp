#include "engine/yaml/scalar_text.hpp"

#include <algorithm>

namespace tutti::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

/// A block ends at the first line that is indented less than its first.
std::size_t end_of_block(std::string_view text, std::size_t header) {
  std::size_t indent = 0;
  for (auto at = text.find_first_not_of(" \n", text.find('\n', header)); at != npos;
       at = text.find_first_not_of(" \n", text.find('\n', at))) {
    const std::size_t column = at - text.rfind('\n', at) - 1;
    if (column < std::max<std::size_t>(indent, 1)) return at;
    if (indent == 0) indent = column;
  }
  return text.size();
}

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

std::size_t line_breaks_before(std::string_view text, std::size_t end) {
  const std::string_view before = text.substr(0, end);
  const std::string_view blank = before.substr(before.find_last_not_of(" \t\n") + 1);
  return static_cast<std::size_t>(std::count(blank.begin(), blank.end(), '\n'));
}

std::size_t final_line_breaks(std::string_view text, std::size_t offset) {
  const std::string_view written = text.substr(std::min(offset, text.size()));
  if (written.starts_with(">+")) return line_breaks_before(text, end_of_block(text, offset));
  if (!written.starts_with('"') && !written.starts_with('\'')) return 0;
  // In quotes, the first of several line breaks is folded away.
  return std::max<std::size_t>(line_breaks_before(text, closing_quote(text, offset)), 1) - 1;
}

}  // namespace tutti::yaml
