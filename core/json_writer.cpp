#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/utf8.hpp"

namespace tutti {
namespace {

class JsonWriter {
 public:
  explicit JsonWriter(JsonStyle style) : style_{style} {}

  std::string take() { return std::move(out_); }

  void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::null:
        out_ += "null";
        break;
      case Value::Kind::boolean:
        out_ += value.as_bool() ? "true" : "false";
        break;
      case Value::Kind::integer:
        out_ += fmt::format_int{value.as_integer()}.c_str();
        break;
      case Value::Kind::real:
        write_real(value);
        break;
      case Value::Kind::string:
        write_string(value.as_string());
        break;
      case Value::Kind::list:
        write_all('[', value.as_list(), ']');
        break;
      case Value::Kind::map:
        write_all('{', value.as_map(), '}');
        break;
    }
  }

 private:
  void write(const Map::Entry& entry) {
    write_string(entry.first);
    out_ += style_ == JsonStyle::compact ? ":" : ": ";
    write(entry.second);
  }

  template <typename Items>
  void write_all(char open, const Items& items, char close) {
    out_ += open;
    ++depth_;
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) out_ += style_ == JsonStyle::python ? ", " : ",";
      break_line();
      write(item);
    }
    --depth_;
    if (!items.empty()) break_line();
    out_ += close;
  }

  void break_line() {
    if (style_ == JsonStyle::indented) out_.append("\n").append(2 * depth_, ' ');
  }

  void write_real(const Value& real) {
    if (std::isfinite(real.as_number())) {
      out_ += python_str(real);
    } else {
      write_string(python_str(real));
    }
  }

  void write_string(std::string_view text) {
    out_ += '"';
    while (!text.empty()) {
      std::size_t plain = 0;
      while (plain < text.size() && is_plain(text[plain])) ++plain;
      out_ += text.substr(0, plain);
      text.remove_prefix(plain);
      if (!text.empty()) write_special(take_code_point(text));
    }
    out_ += '"';
  }

  static bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

  void write_special(char32_t point) {
    constexpr std::u32string_view named = U"\"\\\b\f\n\r\t";
    if (const auto which = named.find(point); which != std::u32string_view::npos) {
      out_ += '\\';
      out_ += "\"\\bfnrt"[which];
    } else if (point >= ' ' && style_ != JsonStyle::python) {
      append_utf8(out_, point);
    } else if (point > 0xFFFF) {
      write_escape(0xD800 + ((point - 0x10000) >> 10));
      write_escape(0xDC00 + (point & 0x3FF));
    } else {
      write_escape(point);
    }
  }

  void write_escape(std::uint32_t unit) { out_ += fmt::format("\\u{:04x}", unit); }

  JsonStyle style_;
  std::string out_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string to_json(const Value& value, JsonStyle style) {
  JsonWriter writer{style};
  writer.write(value);
  return writer.take();
}

bool is_lossless(std::string_view json) {
  constexpr std::array<std::string_view, 4> stand_ins{"\uFFFD", R"("inf")", R"("-inf")",
                                                      R"("nan")"};
  return std::ranges::none_of(stand_ins, [json](std::string_view text) {
    return ::memmem(json.data(), json.size(), text.data(), text.size()) != nullptr;
  });
}

}  // namespace tutti
