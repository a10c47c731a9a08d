#pragma once

#include <cstddef>
#include <string_view>

// Looks at how a scalar is written, where the parser's events do not tell enough.

namespace tutti::yaml {

[[nodiscard]] constexpr bool is_among(char character, std::string_view characters) {
  return characters.find(character) != std::string_view::npos;
}

[[nodiscard]] constexpr bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\n';
}

/// A node starts at its anchor or tag; this is where its text does.
[[nodiscard]] std::size_t skip_anchor_and_tag(std::string_view text, std::size_t offset);

/// The offset of the quote that closes the one at `opening`, or npos.
[[nodiscard]] std::size_t closing_quote(std::string_view text, std::size_t opening);

/// Whether a value could begin at `offset`, by what precedes it on its line.
[[nodiscard]] bool starts_value(std::string_view text, std::size_t offset);

}  // namespace tutti::yaml
