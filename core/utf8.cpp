#include "core/utf8.hpp"

#include <array>
#include <bit>

namespace tutti {

char32_t take_code_point(std::string_view& text) {
  const std::string_view whole = text;
  const auto lead = static_cast<unsigned char>(whole.front());
  text.remove_prefix(1);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead;
  if (length == 1 || length > 4 || length > whole.size()) return replacement_character;

  char32_t point = lead & (0x7FU >> length);
  for (const char byte : whole.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return replacement_character;
    point = point << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
  if (point < smallest.at(length) || point > 0x10FFFF || surrogate) return replacement_character;
  text.remove_prefix(length - 1);
  return point;
}

void append_utf8(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const int trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> trailing | point >> 6 * trailing);
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80 | (point >> shift & 0x3F));
  }
}

std::string to_printable_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const char32_t point = take_code_point(bytes);
    append_utf8(text, point == 0 ? replacement_character : point);
  }
  return text;
}

}  // namespace tutti
