#include "core/python_text.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace tutti {
namespace {

std::string real_repr(double real) {
  // fmt, like Python, writes the shortest digits that read back, with the same exponent bounds.
  std::string text = fmt::format("{}", real);
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return text;
}

std::string string_repr(std::string_view text) {
  const char quote = contains(text, "'") && !contains(text, "\"") ? '"' : '\'';
  std::string out{quote};
  while (!text.empty()) {
    const char32_t point = take_code_point(text);
    constexpr std::u32string_view named = U"\\\n\r\t";
    if (const auto which = named.find(point); which != std::u32string_view::npos) {
      out += {'\\', "\\nrt"[which]};
    } else if (point == static_cast<char32_t>(quote)) {
      out += {'\\', quote};
    } else if (point < ' ' || (point >= 0x7F && point <= 0xA0)) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(point));
    } else {
      append_utf8(out, point);
    }
  }
  return out + quote;
}

}  // namespace

std::string python_str(const Value& value) {
  return value.is_string() ? value.as_string() : python_repr(value);
}

std::string python_repr(const Value& value) {
  Strings parts;
  switch (value.kind()) {
    case Value::Kind::null:
      break;
    case Value::Kind::boolean:
      return value.as_bool() ? "True" : "False";
    case Value::Kind::integer:
      return std::to_string(value.as_integer());
    case Value::Kind::real:
      return real_repr(value.as_number());
    case Value::Kind::string:
      return string_repr(value.as_string());
    case Value::Kind::list:
      for (const Value& item : value.as_list()) parts.push_back(python_repr(item));
      return "[" + join(parts, ", ") + "]";
    case Value::Kind::map:
      for (const auto& [key, item] : value.as_map()) {
        parts.push_back(string_repr(key) + ": " + python_repr(item));
      }
      return "{" + join(parts, ", ") + "}";
  }
  return "None";
}

}  // namespace tutti
