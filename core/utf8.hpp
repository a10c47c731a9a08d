#pragma once

#include <string>
#include <string_view>

namespace tutti {

inline constexpr char32_t replacement_character = 0xFFFD;

/// Removes the first character of `text`, which must not be empty. A byte that begins no valid
/// sequence is removed alone, and read as the replacement character.
char32_t take_code_point(std::string_view& text);

void append_utf8(std::string& text, char32_t point);

/// `bytes` as text that any store or page can hold: NUL and invalid sequences become U+FFFD.
[[nodiscard]] std::string to_printable_utf8(std::string_view bytes);

}  // namespace tutti
