#include "engine/yaml/syntax_error.hpp"

#include <algorithm>
#include <array>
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

[[noreturn]] void reject_quote(const Source& source, std::size_t offset) {
  source.reject(offset, "this quote is never closed",
                fmt::format("add the closing {}", source.text()[offset]));
}

/// An open quote runs up to the quote that opens some later value, or to the end of the file.
void blame_open_quote(const Source& source, const SyntaxError& error) {
  const std::string_view text = source.text();
  const std::size_t line_start = offset_of(source, source.line_at(error.offset));
  const std::size_t last = starts_block_text(text, error.last_node) ? 0 : error.offset;
  for (std::size_t at = error.last_node; at < last; ++at) {
    if (text[at] == '#' && (at == 0 || is_blank(text[at - 1]))) {
      at = text.find('\n', at);
    } else if (is_among(text[at], "\"'") && starts_value(text, at)) {
      const std::size_t end = closing_quote(text, at);
      if (end == npos) break;
      const bool reaches_error = at < line_start && end >= line_start && end <= error.offset;
      if (reaches_error || opens_later_value(text, at, end)) reject_quote(source, at);
      at = end;
    }
  }
  if (error.context == "while scanning a quoted scalar") reject_quote(source, error.context_offset);
}

/// What editors, web pages and other languages leave in a line, and YAML takes for text.
void blame_stray_characters(const Source& source, std::string_view line) {
  const std::string no_break_space = "\u00A0";
  const std::size_t start = offset_of(source, line);
  const std::size_t indent = std::min(line.find_first_not_of(" -"), line.size());
  const std::string_view rest = line.substr(indent);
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

[[noreturn]] void reject_tab(const Source& source, std::size_t offset) {
  source.reject(offset, "a tab cannot indent YAML", "indent with spaces");
}

void blame_tab(const Source& source, const SyntaxError& error) {
  // A block's first line that a tab indents is taken for a key, which fails only on a later line.
  if (source.text()[error.context_offset] == '\t') reject_tab(source, error.context_offset);
  const std::string_view line = source.line_at(error.offset);
  const std::size_t first =
      offset_of(source, line) + std::min(line.find_first_not_of(' '), line.size());
  const bool at_token = contains(error.problem, "a tab") || contains(error.problem, "any token");
  if (!at_token && !contains(error.context, "parsing a block")) return;
  const std::size_t tab = at_token ? error.offset : first;
  if (source.text()[tab] == '\t') reject_tab(source, tab);
}

void blame_missing_key(const Source& source, const SyntaxError& error) {
  if (source.text()[error.offset] == ':' && error.context.starts_with("while parsing") &&
      starts_value(source.text(), error.offset)) {
    source.reject(error.offset, "this ':' follows no key",
                  "put the key before it, on the same line");
  }
}

[[noreturn]] void reject_bracket(const Source& source, std::size_t bracket, std::size_t stop) {
  const char opening = source.text()[bracket];
  throw Rejection{{{.where = source.span(bracket),
                    .message = fmt::format("this '{}' is not closed", opening),
                    .notes = {{source.span(stop), fmt::format("expected ',' or '{}' here",
                                                              opening == '[' ? ']' : '}')}}}}};
}

void blame_brackets(const Source& source, const SyntaxError& error) {
  const std::string_view text = source.text();
  const char found = text[error.offset];
  if (error.context == "while parsing a flow node" && found == ',')
    source.reject(error.offset, "this ',' follows no value", "remove it, or write null before it");
  if (error.open_bracket && error.context.starts_with("while parsing a flow"))
    reject_bracket(source, *error.open_bracket, error.offset);
  if (is_among(found, "]}") && contains(error.context, "parsing a block"))
    source.reject(error.offset, "the brackets here do not match");
}

/// Our words for an error whose context or problem holds `cue`.
struct Wording {
  std::string_view cue;
  std::string_view message;
  std::string_view hint;
  bool at_context = false;
};

constexpr std::string_view check_indentation =
    "check the indentation, and that no ':' or quote is missing";
constexpr std::string_view does_not_continue = "this does not continue the list or map above it";
constexpr std::string_view cannot_begin = "a value cannot begin with this character";
constexpr std::string_view directive_hint =
    "write '%YAML 1.2' or '%TAG', above '---'; text that begins with '%' needs quotes";

/// The first that fits is taken.
constexpr auto wordings = std::to_array<Wording>({
    {"simple key", does_not_continue,
     "a key needs a ':' and a space after it; a value below its key needs more indentation", true},
    {"mapping values", "a ':' cannot stand here",
     "check the indentation; text that holds ': ' needs quotes"},
    {"sequence entries", "a list cannot begin here",
     "put its '-' on a new line; text that begins with '- ' needs quotes"},
    {"mapping keys", cannot_begin, "put it in quotes"},
    {"cannot start any token", cannot_begin, "put it in quotes"},
    {"node content", cannot_begin, "put it in quotes"},
    {"block scalar", "a block's text must begin on the line after its '|' or '>'",
     "text that begins with '|' or '>' needs quotes", true},
    {"an anchor", "this is no name for an anchor", "text that begins with '&' needs quotes", true},
    {"directive", "this directive is not understood", directive_hint, true},
    {"incompatible YAML", "this version of YAML is not known", directive_hint},
    {" tag", "this is no valid tag", "text that begins with '!' needs quotes", true},
    {"did not find expected", does_not_continue, check_indentation},
});

[[noreturn]] void reject_in_own_words(const Source& source, const SyntaxError& error) {
  if (error.context == "while scanning an alias") reject_alias(source, error.context_offset);
  if (error.context == "while parsing a quoted scalar") {
    source.reject(source.text().rfind('\\', error.offset),
                  contains(error.problem, "Unicode") ? "this escape sequence is no character"
                                                     : "unknown escape sequence in double quotes",
                  R"(write \\ for a backslash, or use single quotes)");
  }
  for (const Wording& wording : wordings) {
    if (!contains(error.context, wording.cue) && !contains(error.problem, wording.cue)) continue;
    source.reject(
        wording.at_context && !error.context.empty() ? error.context_offset : error.offset,
        std::string{wording.message}, std::string{wording.hint});
  }
  source.reject(error.offset, "this is not valid YAML", "if it is text, put it in quotes");
}

}  // namespace

void reject_syntax(const Source& source, SyntaxError error) {
  const std::size_t last = source.text().size() - 1;
  error.offset = std::min(error.offset, last);
  error.last_node = std::min(error.last_node, last);
  blame_merge_conflict(source, error);
  blame_open_quote(source, error);
  blame_tab(source, error);
  blame_missing_key(source, error);
  blame_brackets(source, error);
  // A line that is taken for text runs on into the next, where the parser stops.
  const std::string_view line = source.line_at(error.offset);
  const std::size_t before =
      source.text().substr(0, offset_of(source, line)).find_last_not_of('\n');
  if (contains(error.context, "simple key"))
    blame_stray_characters(source, source.line_at(error.context_offset));
  if (before != npos && !starts_block_text(source.text(), error.last_node)) {
    blame_stray_characters(source, source.line_at(error.last_node));
    blame_stray_characters(source, source.line_at(before));
  }
  blame_stray_characters(source, line);
  reject_in_own_words(source, error);
}

void reject_alias(const Source& source, std::size_t offset) {
  const std::string_view rest = source.text().substr(offset);
  source.reject(
      offset,
      fmt::format("alias '{}' has no anchor", rest.substr(0, rest.find_first_of(" \t\n,]}"))),
      "an anchor must come earlier in the same file; text that begins with '*' needs quotes");
}

}  // namespace tutti::yaml
