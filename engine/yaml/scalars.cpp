#include "engine/yaml/scalars.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>

#include "core/text.hpp"

namespace tutti::yaml {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view grouped_digits = "0123456789_";

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == npos;
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

std::optional<std::uint64_t> read_digits(std::string_view text, int base) {
  const std::string bare = replace_all(text, "_", "");
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(bare.data(), bare.data() + bare.size(), number, base);
  if (error != std::errc{} || end != bare.data() + bare.size()) return std::nullopt;
  return number;
}

/// "1:30:05", or plain decimal digits.
std::optional<std::uint64_t> read_base_60(std::string_view text) {
  if (!starts_with_digit(text)) return std::nullopt;
  const Strings places = split(text, ":");
  std::optional<std::uint64_t> number = read_digits(places.front(), 10);
  for (std::size_t place = 1; number && place < places.size(); ++place) {
    const auto part = read_digits(places[place], 10);
    if (!part || *part > 59 || places[place].size() > 2 || !made_of(places[place], digits) ||
        *number >= std::numeric_limits<std::uint64_t>::max() / 60) {
      return std::nullopt;
    }
    number = *number * 60 + *part;
  }
  return number;
}

std::optional<std::int64_t> with_sign(std::uint64_t size, bool negative) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  if (size > largest + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - size : size);
}

std::optional<std::int64_t> read_integer(std::string_view text, bool negative) {
  const auto size = text.starts_with("0x")   ? read_digits(text.substr(2), 16)
                    : text.starts_with("0b") ? read_digits(text.substr(2), 2)
                    : text.starts_with('0')  ? read_digits(text, 8)
                                             : read_base_60(text);
  return size ? with_sign(*size, negative) : std::nullopt;
}

bool is_exponent(std::string_view text) {
  return text.size() > 2 && made_of(text.substr(0, 1), "eE") && made_of(text.substr(1, 1), "+-") &&
         made_of(text.substr(2), digits);
}

std::optional<double> read_decimal(std::string_view text) {
  const std::string bare = replace_all(text, "_", "");
  double number = 0;
  if (std::from_chars(bare.data(), bare.data() + bare.size(), number).ec != std::errc{}) {
    return std::nullopt;
  }
  return number;
}

std::optional<double> read_real(std::string_view text, bool has_sign) {
  if (is_one_of(text, {".inf", ".Inf", ".INF"})) return std::numeric_limits<double>::infinity();
  if (!has_sign && is_one_of(text, {".nan", ".NaN", ".NAN"})) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const std::size_t dot = text.find('.');
  if (dot == npos) return std::nullopt;
  const std::string_view whole = text.substr(0, dot);
  const std::string_view fraction = text.substr(dot + 1);
  const std::string_view exponent =
      fraction.substr(std::min(fraction.find_first_not_of(grouped_digits), fraction.size()));
  if (contains(whole, ":")) {
    const auto number = read_base_60(whole);
    const auto rest = read_decimal("0." + std::string{fraction});
    if (!number || !rest || !exponent.empty()) return std::nullopt;
    return static_cast<double>(*number) + *rest;
  }
  const bool well_begun = whole.empty()
                              ? !has_sign && starts_with_digit(fraction)
                              : starts_with_digit(whole) && made_of(whole, grouped_digits);
  if (!well_begun || !(exponent.empty() || is_exponent(exponent))) return std::nullopt;
  return read_decimal(text);
}

bool is_digits(std::string_view text) {
  return !text.empty() && made_of(text, digits);
}

/// The core schema: `yes` is text, `010` is 10 and `1e3` is a float.
Value yaml_1_2_scalar(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return nullptr;
  if (is_one_of(text, {"true", "True", "TRUE"})) return true;
  if (is_one_of(text, {"false", "False", "FALSE"})) return false;
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  const std::string_view number = text.substr(has_sign ? 1 : 0);
  if ((!starts_with_digit(number) && !number.starts_with('.')) || contains(number, "_"))
    return text;
  const int base = has_sign                   ? 10
                   : number.starts_with("0x") ? 16
                   : number.starts_with("0o") ? 8
                                              : 10;
  if (base != 10 || is_digits(number)) {
    const auto size = read_digits(number.substr(base == 10 ? 0 : 2), base);
    const auto integer = size ? with_sign(*size, negative) : std::nullopt;
    return integer ? Value{*integer} : Value{text};
  }
  double real = 0;
  const char* last = number.data() + number.size();
  const auto [end, error] = std::from_chars(number.data(), last, real);
  if (end != last) {
    const auto named = contains(number, ":") ? std::nullopt : read_real(number, has_sign);
    if (!named) return text;
    real = *named;
  } else if (error == std::errc::result_out_of_range && !contains(number, "-")) {
    real = std::numeric_limits<double>::infinity();
  }
  return negative ? -real : real;
}

}  // namespace

Value plain_scalar(std::string_view text, Version version) {
  return version == Version::v1_1 ? yaml_1_1_scalar(text) : yaml_1_2_scalar(text);
}

Value yaml_1_1_scalar(std::string_view text) {
  if (text.size() <= 5) {
    if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return nullptr;
    if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"}))
      return true;
    if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}))
      return false;
  }
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  const std::string_view number = text.substr(has_sign ? 1 : 0);
  if (!starts_with_digit(number) && !number.starts_with('.')) return text;
  if (const auto integer = read_integer(number, negative)) return *integer;
  if (const auto real = read_real(number, has_sign)) return negative ? -*real : *real;
  return text;
}

}  // namespace tutti::yaml
