#include "engine/yaml/syntax_error.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/yaml/scalar_text.hpp"

namespace tutti::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

/// Tells a quote that opens a scalar from one inside a plain scalar.
bool starts_value(std::string_view text, std::size_t offset) {
  const std::size_t before = text.substr(0, offset).find_last_not_of(" \t");
  return before == npos || contains("\n:-[{,", text.substr(before, 1));
}

/// Whether the quote that seems to close the one at `opening` is on a later line and followed by
/// text.
bool opens_later_value(std::string_view text, std::size_t opening, std::size_t closing) {
  return contains(text.substr(opening, closing - opening), "\n") &&
         !contains(" \t\n,:]}", text.substr(closing + 1, 1));
}

/// An open quote runs to the end of the file, or up to the quote that opens some later value.
void blame_open_quote(const Source& source, const SyntaxError& error) {
  const std::string_view text = source.text();
  const bool in_scalar = error.message.ends_with("in scalar");
  const bool after_block_text = text.substr(error.last_node).find_first_of("|>") == 0;
  if (after_block_text && !in_scalar) return;
  const std::string_view last_line = source.line_at(error.offset);
  const auto line_start = static_cast<std::size_t>(last_line.data() - text.data());
  for (std::size_t at = error.last_node; at <= error.offset; ++at) {
    if (text[at] == '#' && (at == 0 || text[at - 1] == ' ' || text[at - 1] == '\n')) {
      at = text.find('\n', at);
    } else if ((text[at] == '"' || text[at] == '\'') && starts_value(text, at)) {
      const std::size_t end = closing_quote(text, at);
      const bool reaches_error = in_scalar
                                     ? end > error.offset
                                     : at < line_start && end >= line_start && end <= error.offset;
      if (reaches_error || (end != npos && opens_later_value(text, at, end))) {
        source.reject(at, "this quote is never closed",
                      fmt::format("add the closing {}", text[at]));
      }
      if (end == npos) return;
      at = end;
    }
  }
}

void blame_indentation(const Source& source, std::size_t offset) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const std::string_view line = source.line_at(offset);
  const std::size_t column = std::min(line.find_first_not_of(" -"), line.size());
  const std::size_t at = static_cast<std::size_t>(line.data() - source.text().data()) + column;
  if (line.substr(column).starts_with('\t')) {
    source.reject(at, "a tab cannot indent YAML", "indent with spaces");
  }
  if (line.substr(column).starts_with(no_break_space)) {
    source.reject(at, "a no-break space cannot indent YAML", "indent with ordinary spaces");
  }
}

void blame_open_bracket(const Source& source, const SyntaxError& error) {
  if (!error.message.ends_with("flow not found") && error.message != "illegal flow end") return;
  const std::size_t at = skip_anchor_and_tag(source.text(), error.open_node);
  const char bracket = source.text()[at];
  if (bracket != '[' && bracket != '{')
    source.reject(error.offset, "the brackets here do not match");
  throw Rejection{
      {{.where = source.span(at),
        .message = fmt::format("this '{}' is not closed", bracket),
        .notes = {{source.span(error.offset),
                   fmt::format("expected ',' or '{}' here", bracket == '[' ? ']' : '}')}}}}};
}

[[noreturn]] void reject_in_own_words(const Source& source, const SyntaxError& error) {
  const std::string_view rest = source.text().substr(error.offset);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n,]}"));
  if (contains(error.message, "anchor is not defined")) {
    source.reject(
        error.offset, fmt::format("alias '{}' has no anchor", word),
        "an anchor must come earlier in the same file; text that begins with '*' needs quotes");
  }
  if (error.message == "illegal map value") {
    source.reject(error.offset, "a ':' cannot stand here",
                  "check the indentation; text that holds ': ' needs quotes");
  }
  if (error.message.starts_with("end of ") || error.message == "illegal block entry") {
    source.reject(error.offset, "this does not continue the list or map above it",
                  "check the indentation, and that no ':' or quote is missing");
  }
  if (error.message.starts_with("unknown escape character")) {
    source.reject(error.offset - 2, "unknown escape sequence in double quotes",
                  R"(write \\ for a backslash, or use single quotes)");
  }
  if (error.message == "unknown token") {
    source.reject(error.offset, "a value cannot begin with this character", "put it in quotes");
  }
  source.reject(error.offset, "invalid YAML: " + error.message);
}

}  // namespace

void reject_syntax(const Source& source, const SyntaxError& error) {
  SyntaxError within = error;
  const std::size_t last = source.text().size() - 1;
  within.offset = std::min(error.offset, last);
  within.last_node = std::min(error.last_node, last);
  within.open_node = std::min(error.open_node, last);
  blame_open_quote(source, within);
  blame_open_bracket(source, within);
  blame_indentation(source, within.offset);
  reject_in_own_words(source, within);
}

}  // namespace tutti::yaml
