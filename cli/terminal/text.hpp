#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// What is shown is built of spans, so that style never travels inside text and all text can be made
// harmless on its way out.

namespace tutti::cli {

enum class Style { plain, bold, dim, red, green, yellow, cyan };

struct Span {
  std::string text;
  Style style = Style::plain;
};

using Line = std::vector<Span>;
using Lines = std::vector<Line>;

/// `text` with nothing that a terminal would obey. Colour codes are dropped; other control
/// characters, but for tabs and line feeds, are spelt out.
[[nodiscard]] std::string harmless(std::string_view text);

/// The same, on one line.
[[nodiscard]] std::string one_line(std::string_view text);

/// The columns that harmless text of one line takes on a terminal.
[[nodiscard]] std::size_t width_of(std::string_view text);

/// `line` as one line of at most `columns`, ending in an ellipsis if it was cut.
[[nodiscard]] Line fit(const Line& line, std::size_t columns);

/// Rows of cells, in aligned columns.
[[nodiscard]] Lines align(Lines rows, std::string_view indent = "");

/// The same, under headings.
[[nodiscard]] Lines table(const std::vector<std::string>& headings, Lines rows);

void append(Lines& lines, Lines more);

}  // namespace tutti::cli
