#include "engine/yaml/respelling.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include <fmt/format.h>

#include "core/utf8.hpp"
#include "engine/yaml/document.hpp"
#include "engine/yaml/libyaml.hpp"
#include "engine/yaml/scalar_text.hpp"

namespace tutti::yaml {
namespace {

using Kind = Quirk::Kind;

constexpr auto npos = std::string_view::npos;

// A stand-in is the stand_in_mark and a character's number. Number 0 is a line to be dropped.
constexpr std::string_view mark = "\uFDD0";
constexpr std::size_t stand_in_digits = 6;

std::string stand_in(char32_t point) {
  return fmt::format("{}{:0{}X}", mark, static_cast<std::uint32_t>(point), stand_in_digits);
}

std::string simple_name(std::string_view name) {
  std::string simple = "--";
  for (const unsigned char byte : name) simple += fmt::format("{:02X}", byte);
  return simple;
}

bool ends_line(std::string_view text, const Quirk& quirk) {
  return is_among(text[quirk.offset + quirk.length], "\n#");
}

/// A spelling that libyaml takes in any context, and that moves no scalar's bounds. For a quirk
/// that depends on no context it is final.
std::string neutral_spelling(std::string_view text, const Quirk& quirk) {
  std::string_view written = text.substr(quirk.offset, quirk.length);
  switch (quirk.kind) {
    case Kind::character:
    case Kind::line_break:
      return stand_in(take_code_point(written));
    case Kind::directive:
      return "#";
    case Kind::colon:
      return ",";
    case Kind::name:
      return "x";
    case Kind::escape:
      return written == "\\'" ? "x'" : "x";
    case Kind::tabs:
      return std::string(written.size(), ' ');
    case Kind::block_tabs:
      return ends_line(text, quirk) ? "#" : "x";
    case Kind::wide:
      break;
  }
  return std::string{written};
}

Respelling respell(std::string_view text, const std::vector<Quirk>& quirks, auto spelling_of) {
  Respelling respelling{text};
  for (const Quirk& quirk : quirks)
    respelling.replace(quirk.offset, quirk.length, spelling_of(quirk));
  respelling.finish();
  return respelling;
}

/// Scans the neutral spelling to learn where each quirk stands, and so what it means.
class Probe {
 public:
  Probe(std::string_view text, const std::vector<Quirk>& quirks)
      : text_{text},
        neutral_{respell(text, quirks,
                         [text](const Quirk& quirk) { return neutral_spelling(text, quirk); })},
        scanner_{neutral_.text()} {
    advance();
  }

  /// To be asked from left to right.
  std::string spelling_of(const Quirk& quirk) {
    if (!quirk.depends_on_context()) return neutral_spelling(text_, quirk);
    while (token_ != nullptr && neutral_.offset_of(token_->end_mark.index) <= quirk.offset)
      advance();
    const std::string_view written = text_.substr(quirk.offset, quirk.length);
    if (token_ == nullptr) return unscanned(quirk, written);
    const bool in_scalar = token_->type == YAML_SCALAR_TOKEN && start() <= quirk.offset;
    return in_scalar ? within_scalar(quirk, written) : outside_scalars(quirk, written);
  }

 private:
  [[nodiscard]] std::size_t start() const { return neutral_.offset_of(token_->start_mark.index); }

  void advance() {
    token_ = scanner_.next_token();
    if (token_ == nullptr) return;
    block_text_ = npos;
    switch (token_->type) {
      case YAML_FLOW_SEQUENCE_START_TOKEN:
      case YAML_FLOW_MAPPING_START_TOKEN:
        ++brackets_;
        break;
      case YAML_FLOW_SEQUENCE_END_TOKEN:
      case YAML_FLOW_MAPPING_END_TOKEN:
        if (brackets_ > 0) --brackets_;
        break;
      case YAML_BLOCK_SEQUENCE_START_TOKEN:
      case YAML_BLOCK_MAPPING_START_TOKEN:
        ++indents_;
        break;
      case YAML_BLOCK_END_TOKEN:
        --indents_;
        break;
      case YAML_SCALAR_TOKEN:
        if (is_among(text_[start()], "|>"))
          block_text_ = text_.find_first_not_of(" \n", text_.find('\n', start()));
        break;
      default:
        break;
    }
    // Depth costs libyaml time and memory, and the parser will stop here too.
    if (token_->type == YAML_NO_TOKEN || brackets_ + indents_ > max_nesting) token_ = nullptr;
  }

  [[nodiscard]] std::string within_scalar(const Quirk& quirk, std::string_view written) const {
    const yaml_scalar_style_t style = token_->data.scalar.style;
    if (quirk.kind == Kind::escape && style == YAML_DOUBLE_QUOTED_SCALAR_STYLE)
      return stand_in(escaped_character(written));
    if (written.front() != '\t') return std::string{written};
    const std::size_t indent = quirk.offset - text_.find_last_not_of(' ', quirk.offset - 1) - 1;
    // libyaml takes a tab in a block once a line has shown it the indentation.
    if (quirk.kind == Kind::block_tabs && quirk.offset == block_text_)
      return fmt::format("{}\n{}{}", stand_in(0), std::string(indent, ' '), written);
    const bool folded_away = style == YAML_PLAIN_SCALAR_STYLE && brackets_ > 0 &&
                             text_[quirk.offset - indent - 1] == '\n';
    return folded_away ? " " : std::string{written};
  }

  [[nodiscard]] std::string outside_scalars(const Quirk& quirk, std::string_view written) const {
    if (quirk.kind == Kind::colon && brackets_ > 0) return ": ";
    if (quirk.kind == Kind::name) return simple_name(written);
    const bool mere_space = written.front() == '\t' && (ends_line(text_, quirk) || !is_indented());
    return mere_space ? std::string(written.size(), ' ') : std::string{written};
  }

  /// An error takes the last tokens before it along. The parser should stop at that error, and not
  /// at a quirk among them.
  [[nodiscard]] std::string unscanned(const Quirk& quirk, std::string_view written) const {
    if (quirk.kind == Kind::colon) return stand_in(':');
    if (quirk.offset >= neutral_.offset_of(scanner_.state().problem_mark.index))
      return std::string{written};
    if (quirk.kind == Kind::name) return simple_name(written);
    const bool indents =
        written.front() == '\t' && !ends_line(text_, quirk) && quirk.kind == Kind::tabs;
    return indents ? std::string{written} : neutral_spelling(text_, quirk);
  }

  /// Whether the token's column has a meaning, which a tab would leave in doubt.
  [[nodiscard]] bool is_indented() const {
    constexpr std::array types{YAML_BLOCK_SEQUENCE_START_TOKEN, YAML_BLOCK_MAPPING_START_TOKEN,
                               YAML_BLOCK_END_TOKEN, YAML_BLOCK_ENTRY_TOKEN, YAML_KEY_TOKEN};
    return brackets_ == 0 && std::find(types.begin(), types.end(), token_->type) != types.end();
  }

  std::string_view text_;
  Respelling neutral_;
  Libyaml scanner_;
  const yaml_token_t* token_ =
      nullptr;                ///< The first that ends after the quirk; null if none does.
  std::size_t brackets_ = 0;  ///< Those that are open after it.
  std::size_t indents_ = 0;
  std::size_t block_text_ = npos;  ///< Where its text begins, if it is a block.
};

}  // namespace

void Respelling::replace(std::size_t offset, std::size_t length, std::string_view spelling) {
  const Shift last = shifts_.empty() ? Shift{} : shifts_.back();
  const std::size_t alike = offset - last.offset;
  text_.append(original_, last.offset, alike).append(spelling);
  const auto characters = static_cast<std::size_t>(std::count_if(
      spelling.begin(), spelling.end(), [](char byte) { return (byte & 0xC0) != 0x80; }));
  shifts_.push_back({static_cast<std::uint32_t>(last.index + alike + characters),
                     static_cast<std::uint32_t>(offset + length)});
}

void Respelling::finish() {
  if (!shifts_.empty()) text_.append(original_, shifts_.back().offset);
}

std::size_t Respelling::offset_of(std::size_t index) const {
  const auto next = std::partition_point(shifts_.begin(), shifts_.end(),
                                         [&](const Shift& shift) { return shift.index <= index; });
  const Shift last = next == shifts_.begin() ? Shift{} : *std::prev(next);
  return std::min<std::size_t>(last.offset + (index - last.index),
                               next == shifts_.end() ? original_.size() : next->offset);
}

Respelling respell_for_libyaml(std::string_view text, const std::vector<Quirk>& quirks) {
  if (std::none_of(quirks.begin(), quirks.end(),
                   [](const Quirk& quirk) { return quirk.depends_on_context(); })) {
    return respell(text, quirks, [&](const Quirk& quirk) { return neutral_spelling(text, quirk); });
  }
  Probe probe{text, quirks};
  return respell(text, quirks, [&](const Quirk& quirk) { return probe.spelling_of(quirk); });
}

std::string_view without_stand_ins(std::string_view scalar, std::string& buffer) {
  if (scalar.find(mark) == npos) return scalar;
  buffer.clear();
  for (auto at = scalar.find(mark); at != npos; at = scalar.find(mark)) {
    buffer += scalar.substr(0, at);
    const std::string_view digits = scalar.substr(at + mark.size(), stand_in_digits);
    std::uint32_t point = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), point, 16);
    scalar.remove_prefix(at + mark.size() + digits.size());
    if (point != 0) {
      append_utf8(buffer, point);
    } else if (scalar.starts_with('\n')) {
      scalar.remove_prefix(1);
    }
  }
  buffer += scalar;
  return buffer;
}

}  // namespace tutti::yaml
