#include "engine/yaml/quirks.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include "core/utf8.hpp"
#include "engine/yaml/scalar_text.hpp"

// A Source's text ends in a line break, so there is a character after each of the others.

namespace tutti::yaml {
namespace {

using Kind = Quirk::Kind;

constexpr auto npos = std::string_view::npos;

/// libyaml compares each %TAG with all before it.
constexpr std::size_t max_tag_directives = 100;

constexpr auto may_begin_quirk = [] {
  std::array<bool, 256> table{};
  for (const unsigned char byte : std::string_view{":?&*\\\t%"}) table[byte] = true;
  std::fill(table.begin() + 0x80, table.end(), true);
  return table;
}();

bool is_line_break(char32_t point) {
  return point == 0x85 || point == 0x2028 || point == 0x2029;
}

/// What libyaml does not take for text.
bool needs_stand_in(char32_t point) {
  return (point >= 0x80 && point < 0xA0) || is_line_break(point) || point == 0xFEFF ||
         point == 0xFFFE || point == 0xFFFF || point == stand_in_mark;
}

/// The length of the characters that `text` begins with, which all pass `test`.
std::size_t length_while(std::string_view text, auto test) {
  std::size_t length = 0;
  for (std::string_view rest = text; !rest.empty() && test(take_code_point(rest));)
    length = text.size() - rest.size();
  return length;
}

/// The number in a `\u` or `\U` escape at the start of `text`; 0 if there is none.
char32_t unicode_escape(std::string_view text) {
  const std::size_t length = text.starts_with("\\u") ? 6 : text.starts_with("\\U") ? 10 : 0;
  if (length == 0 || text.size() < length) return 0;
  std::uint32_t number = 0;
  const char* end = text.data() + length;
  return std::from_chars(text.data() + 2, end, number, 16).ptr == end ? number : 0;
}

bool ends_in_block_header(std::string_view line) {
  for (auto at = line.find_first_of("|>"); at != npos; at = line.find_first_of("|>", at + 1)) {
    if (at > 0 && !is_blank(line[at - 1])) continue;
    const std::size_t next = line.find_first_not_of("+- \t", at + 1);
    if (next == npos || line[next] == '#') return true;
  }
  return false;
}

/// Where the directives, comments and empty lines that open a file end.
std::size_t end_of_prologue(std::string_view text) {
  std::size_t at = text.find_first_not_of(" \t\n");
  while (at != npos && is_among(text[at], "%#"))
    at = text.find_first_not_of(" \t\n", text.find('\n', at));
  return at;
}

class Finder {
 public:
  explicit Finder(const Source& source) : source_{source}, text_{source.text()} {}

  std::vector<Quirk> find() && {
    for (std::size_t at = 0; at < text_.size();)
      at = may_begin_quirk[static_cast<unsigned char>(text_[at])] ? examine(at) : at + 1;
    return std::move(quirks_);
  }

 private:
  // Each of these returns the offset at which to go on.

  std::size_t examine(std::size_t at) {
    switch (text_[at]) {
      case ':':
        return colon(at);
      case '?':
        return question_mark(at);
      case '&':
      case '*':
        return name(at);
      case '\\':
        return escape(at);
      case '\t':
        return tabs(at);
      case '%':
        return directive(at);
      default:
        return beyond_ascii(at);
    }
  }

  std::size_t add(Kind kind, std::size_t at, std::size_t length = 1) {
    quirks_.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(length), kind});
    return at + length;
  }

  std::size_t colon(std::size_t at) {
    if (is_blank(text_[at + 1])) return at + 1;
    if (begins_word(at) && starts_value(text_, at)) return add(Kind::character, at);
    if (is_among(text_[at + 1], ",[]{}")) return add(Kind::colon, at);
    // The first in `[fe80::]` must stay text, however the second is spelled.
    const bool doubled = text_[at + 1] == ':' && is_among(text_[at + 2], ",[]{}");
    return doubled ? add(Kind::character, at) : at + 1;
  }

  std::size_t question_mark(std::size_t at) {
    if (before(at) == ':') return add(Kind::character, at);
    if (!begins_word(at)) return at + 1;
    const std::size_t next = text_.find_first_not_of(" \t\n", at + 1);
    const bool marks_key = next != at + 1 && (next == npos || !is_among(text_[next], ",]"));
    return marks_key ? at + 1 : add(Kind::character, at);
  }

  std::size_t name(std::size_t sign) {
    // Spares a scan of the many files whose scripts hold `&&` or `*.log`.
    const bool possible = text_[sign] == '&' ? text_[sign + 1] != '&' : has_odd_anchor_;
    if (!possible || !begins_word(sign)) return sign + 1;
    std::string_view name = text_.substr(sign + 1);
    name = name.substr(0, length_while(name, [](char32_t point) {
                         return point < 0x80
                                    ? !is_among(static_cast<char>(point), " \t\n,[]{}\"'\\")
                                    : !needs_stand_in(point);
                       }));
    if (name.ends_with(':')) name.remove_suffix(1);
    if (name.find_first_not_of(
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == npos)
      return sign + 1;
    has_odd_anchor_ = true;
    return add(Kind::name, sign + 1, name.size());
  }

  std::size_t escape(std::size_t at) {
    const std::string_view rest = text_.substr(at);
    if (rest[1] == '\\') return at + 2;
    if (rest[1] == '\'') return add(Kind::escape, at, 2);
    const char32_t unit = unicode_escape(rest);
    if (unit == stand_in_mark) return add(Kind::escape, at, rest[1] == 'u' ? 6 : 10);
    const bool is_pair = (unit & ~0x3FFU) == 0xD800 && rest.substr(6).starts_with("\\u") &&
                         (unicode_escape(rest.substr(6)) & ~0x3FFU) == 0xDC00;
    return is_pair ? add(Kind::escape, at, 12) : at + 1;
  }

  std::size_t tabs(std::size_t at) {
    const std::size_t end = text_.find_first_not_of(" \t", at);
    const std::size_t last = text_.substr(0, at).find_last_not_of(' ');
    if (last != npos && text_[last] != '\n') {
      const bool after_indicator = is_among(text_[last], "-?:") && is_blank(before(last));
      return after_indicator ? add(Kind::tabs, at, end - at) : end;
    }
    const std::size_t above = text_.substr(0, at).find_last_not_of(" \n");
    const bool in_block =
        before(at) == ' ' && above != npos && ends_in_block_header(source_.line_at(above));
    return add(in_block ? Kind::block_tabs : Kind::tabs, at, end - at);
  }

  std::size_t directive(std::size_t at) {
    if (before(at) != '\n') return at + 1;
    const std::string_view line = source_.line_at(at);
    if (line.starts_with("%TAG")) {
      if (++tag_directives_ <= max_tag_directives) return at + 1;
      source_.reject(at, fmt::format("the file has more than the limit of {} %TAG directives",
                                     max_tag_directives));
    }
    const bool foreign = line.starts_with("%YAML ") && line.find(" 1.") == npos;
    return at < prologue_end_ && !foreign ? add(Kind::directive, at) : at + 1;
  }

  std::size_t beyond_ascii(std::size_t at) {
    std::string_view rest = text_.substr(at);
    const std::size_t length =
        length_while(rest, [](char32_t point) { return point >= 0x80 && !needs_stand_in(point); });
    if (length > 0) return add(Kind::wide, at, length);
    const Kind kind = is_line_break(take_code_point(rest)) ? Kind::line_break : Kind::character;
    return add(kind, at, text_.size() - rest.size() - at);
  }

  [[nodiscard]] char before(std::size_t at) const { return at == 0 ? '\n' : text_[at - 1]; }
  [[nodiscard]] bool begins_word(std::size_t at) const { return is_among(before(at), " \t\n[{,"); }

  const Source& source_;
  std::string_view text_;
  std::size_t prologue_end_ = end_of_prologue(text_);
  std::size_t tag_directives_ = 0;
  bool has_odd_anchor_ = false;
  std::vector<Quirk> quirks_;
};

}  // namespace

std::vector<Quirk> find_quirks(const Source& source) {
  return Finder{source}.find();
}

char32_t escaped_character(std::string_view escape) {
  if (escape == "\\'") return U'\'';
  const char32_t unit = unicode_escape(escape);
  if (unit == stand_in_mark) return unit;
  return 0x10000 + ((unit & 0x3FF) << 10 | (unicode_escape(escape.substr(6)) & 0x3FF));
}

}  // namespace tutti::yaml
