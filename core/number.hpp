#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tutti {

/// Nothing unless all of `text` is a number that fits: no space, and no plus sign. A floating-point
/// number may be "inf" or "nan".
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace tutti
