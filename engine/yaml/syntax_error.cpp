#include "engine/yaml/syntax_error.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/yaml/scalar_text.hpp"

namespace tutti::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t offset_of(const Source& source, std::string_view line) {
  return static_cast<std::size_t>(line.data() - source.text().data());
}

/// Tells a quote that opens a scalar from one inside a plain scalar.
bool starts_value(std::string_view text, std::size_t offset) {
  const std::size_t before = text.substr(0, offset).find_last_not_of(" \t");
  return before == npos || contains("\n:-[{,", text.substr(before, 1));
}

/// In block text, anything may stand.
bool starts_block_text(std::string_view text, std::size_t offset) {
  return text[offset] == '|' || text[offset] == '>';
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
  if (starts_block_text(text, error.last_node) && !in_scalar) return;
  const std::size_t line_start = offset_of(source, source.line_at(error.offset));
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

/// What editors, web pages and other languages leave in a line, and YAML takes for text.
void blame_stray_characters(const Source& source, std::string_view line) {
  const std::string no_break_space = "\u00A0";
  const std::size_t start = offset_of(source, line);
  const std::size_t indent = std::min(line.find_first_not_of(" -"), line.size());
  const std::string_view rest = line.substr(indent);
  if (rest.starts_with('\t'))
    source.reject(start + indent, "a tab cannot indent YAML", "indent with spaces");
  if (rest.starts_with("```"))
    source.reject(start + indent, "a Markdown fence is not YAML", "remove it");
  if (rest.starts_with("//"))
    source.reject(start + indent, "'//' does not begin a comment", "write '#'");
  const std::size_t space = line.find(no_break_space);
  if (space != npos && (space == indent || line[space - 1] == ':')) {
    source.reject(start + space, "a no-break space is text to YAML", "write an ordinary space");
  }
}

void blame_merge_conflict(const Source& source, const SyntaxError& error) {
  const std::size_t marker = source.text().rfind("<<<<<<< ", error.offset);
  if (marker != npos && offset_of(source, source.line_at(marker)) == marker)
    source.reject(marker, "a merge conflict is not resolved", "keep one of its two sides");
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
  blame_merge_conflict(source, within);
  blame_open_quote(source, within);
  blame_open_bracket(source, within);
  // A line that is taken for text runs on into the next, where the parser stops.
  const std::string_view line = source.line_at(within.offset);
  const std::size_t before =
      source.text().substr(0, offset_of(source, line)).find_last_not_of('\n');
  if (before != npos && !starts_block_text(source.text(), within.last_node)) {
    blame_stray_characters(source, source.line_at(within.last_node));
    blame_stray_characters(source, source.line_at(before));
  }
  blame_stray_characters(source, line);
  reject_in_own_words(source, within);
}

}  // namespace tutti::yaml
