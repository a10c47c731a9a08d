#include "cli/terminal/text.hpp"

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <iterator>

#include <fmt/format.h>

#include "core/utf8.hpp"

namespace tutti::cli {
namespace {

bool is_control(char32_t point) {
  if (point == '\n' || point == '\t') return false;
  const bool reorders_text =
      (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return point < 0x20 || (point >= 0x7F && point <= 0x9F) || reorders_text;
}

/// The length of the colour code that `text` begins with, or 0.
std::size_t colour_code_length(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

std::size_t width_of(char32_t point) {
  if (point < 0x300) return 1;
  // The program stays in the C locale, where wcwidth knows ASCII alone.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  const int width = wcwidth(static_cast<wchar_t>(point));
  uselocale(before);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

/// As much of `text` as fits in `columns`.
std::string_view head(std::string_view text, std::size_t columns) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::size_t taken = text.size() - rest.size();
    const std::size_t width = width_of(take_code_point(rest));
    if (width > columns) return text.substr(0, taken);
    columns -= width;
  }
  return text;
}

}  // namespace

std::string harmless(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    if (const std::size_t length = text.starts_with("\r\n") ? 1 : colour_code_length(text)) {
      text.remove_prefix(length);
    } else if (const char32_t point = take_code_point(text); !is_control(point)) {
      append_utf8(safe, point);
    } else {
      const auto code = static_cast<unsigned>(point);
      safe += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return safe;
}

std::string one_line(std::string_view text) {
  std::string safe = harmless(text);
  std::replace_if(
      safe.begin(), safe.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return safe;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_code_point(text));
  return width;
}

Line fit(const Line& line, std::size_t columns) {
  Line fitted;
  std::size_t total = 0;
  for (const Span& span : line) {
    fitted.push_back({one_line(span.text), span.style});
    total += width_of(fitted.back().text);
  }
  if (total <= columns) return fitted;
  std::size_t room = columns > 0 ? columns - 1 : 0;
  for (Span& span : fitted) {
    const std::string kept{head(span.text, room)};
    room = kept.size() < span.text.size() ? 0 : room - width_of(kept);
    span.text = kept;
  }
  if (columns > 0) fitted.push_back({"…", Style::dim});
  return fitted;
}

Lines align(Lines rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (Line& row : rows) {
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column].text = one_line(row[column].text);
      widths[column] = std::max(widths[column], width_of(row[column].text));
    }
  }
  for (Line& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      row[column].text.append(widths[column] - width_of(row[column].text) + 2, ' ');
    }
    row.insert(row.begin(), {std::string{indent}});
  }
  return rows;
}

Lines table(const std::vector<std::string>& headings, Lines rows) {
  Line top;
  for (const std::string& heading : headings) top.push_back({heading, Style::dim});
  rows.insert(rows.begin(), std::move(top));
  return align(std::move(rows));
}

void append(Lines& lines, Lines more) {
  std::move(more.begin(), more.end(), std::back_inserter(lines));
}

}  // namespace tutti::cli
