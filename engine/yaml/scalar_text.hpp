#pragma once

#include <cstddef>
#include <string_view>

// Looks at how a scalar is written, where the parser's events do not tell enough.

namespace tutti::yaml {

/// A node starts at its anchor or tag; this is where its text does.
[[nodiscard]] std::size_t skip_anchor_and_tag(std::string_view text, std::size_t offset);

/// The offset of the quote that closes the one at `opening`, or npos.
[[nodiscard]] std::size_t closing_quote(std::string_view text, std::size_t opening);

/// Those in the white space that leads up to `end`.
[[nodiscard]] std::size_t line_breaks_before(std::string_view text, std::size_t end);

/// How many line breaks a quoted scalar or a `>+` block at `offset` ends in, escapes aside; 0 for
/// any other scalar.
[[nodiscard]] std::size_t final_line_breaks(std::string_view text, std::size_t offset);

}  // namespace tutti::yaml
