#include "engine/model/diagnostic.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace tutti {
namespace {

/// Of a longer line, this many bytes around the position are quoted.
constexpr std::size_t longest_quote = 200;
constexpr std::string_view ellipsis = "...";

bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

int count_characters(std::string_view text) {
  return static_cast<int>(text.size()) -
         static_cast<int>(std::count_if(text.begin(), text.end(), continues_character));
}

std::size_t start_of_character(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return offset;
}

/// Keeps a blueprint's text from steering the terminal. One character stays one column.
std::string without_controls(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char32_t point = take_code_point(text);
    const bool control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    append_utf8(safe, point == '\t' || point == '\n' ? U' '
                      : control                      ? replacement_character
                                                     : point);
  }
  return safe;
}

class Renderer {
 public:
  explicit Renderer(bool colour) : colour_{colour} {}

  void add(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::error;
    add_entry(diagnostic.where, error ? "error" : "warning", error ? red : yellow,
              diagnostic.message);
    if (!diagnostic.hint.empty()) {
      text_ += fmt::format("  {} {}\n", paint("hint:", green), without_controls(diagnostic.hint));
    }
    for (const Diagnostic::Note& note : diagnostic.notes) {
      add_entry(note.where, "note", cyan, note.message);
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr std::string_view bold = "1";
  static constexpr std::string_view red = "1;31";
  static constexpr std::string_view green = "1;32";
  static constexpr std::string_view yellow = "1;33";
  static constexpr std::string_view cyan = "1;36";

  [[nodiscard]] std::string paint(std::string_view text, std::string_view style) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string{text};
  }

  void add_entry(const SourceSpan& where, std::string_view label, std::string_view style,
                 std::string_view message) {
    if (!where.file.empty()) {
      const std::string file = without_controls(where.file);
      text_ += paint(fmt::format("{}:{}:{}:", file, where.line, where.column), bold) + " ";
    }
    text_ += paint(fmt::format("{}:", label), style) + " " + without_controls(message) + "\n";
    if (!where.source_line.empty()) add_quote(where, style);
  }

  void add_quote(const SourceSpan& where, std::string_view style) {
    const int width = count_characters(where.source_line);
    const int indent = std::clamp(where.column - where.first_column, 0, width);
    const int tail = std::clamp(where.length - 1, 0, width - indent);
    const std::string number = fmt::format("{:5}", where.line);
    text_ += fmt::format("{} | {}\n", number, without_controls(where.source_line));
    text_ += fmt::format("{:{}} | {:{}}{}\n", "", number.size(), "", indent,
                         paint(fmt::format("^{:~<{}}", "", tail), style));
  }

  bool colour_;
  std::string text_;
};

Map entry_value(const SourceSpan& where, const std::string& message) {
  Map entry{{"message", message}};
  if (where.file.empty()) return entry;
  entry.set("file", where.file);
  entry.set("line", where.line);
  entry.set("column", where.column);
  entry.set("length", where.length);
  entry.set("source_line", where.source_line);
  if (where.first_column != 1) entry.set("first_column", where.first_column);
  return entry;
}

std::string text_from(const Value& value) {
  return value.is_string() ? value.as_string() : std::string{};
}

int number_from(const Value& value, int absent) {
  constexpr std::int64_t largest = 1 << 30;
  if (!value.is_integer()) return absent;
  return static_cast<int>(std::clamp<std::int64_t>(value.as_integer(), 0, largest));
}

SourceSpan span_from(const Value& entry) {
  return {.file = text_from(entry["file"]),
          .line = number_from(entry["line"], 0),
          .column = number_from(entry["column"], 0),
          .length = number_from(entry["length"], 1),
          .source_line = text_from(entry["source_line"]),
          .first_column = number_from(entry["first_column"], 1)};
}

}  // namespace

SourceSpan span_in_line(std::string file, int line, std::string_view text, std::size_t offset,
                        std::size_t length) {
  offset = std::min(offset, text.size());
  std::size_t begin = 0;
  if (text.size() > longest_quote && offset > longest_quote / 2) {
    begin = start_of_character(text, offset - longest_quote / 2);
  }
  const std::size_t end = start_of_character(text, std::min(begin + longest_quote, text.size()));
  SourceSpan span{
      .file = std::move(file),
      .line = line,
      .column = count_characters(text.substr(0, offset)) + 1,
      .length =
          std::max(count_characters(text.substr(0, end).substr(std::min(offset, end), length)), 1),
      .source_line = to_printable_utf8(text.substr(begin, end - begin)),
      .first_column = count_characters(text.substr(0, begin)) + 1};
  if (begin > 0) {
    span.source_line.insert(0, ellipsis);
    span.first_column -= static_cast<int>(ellipsis.size());
  }
  if (end < text.size()) span.source_line += ellipsis;
  return span;
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error;
  });
}

std::string render(const Diagnostics& diagnostics, bool colour) {
  Renderer renderer{colour};
  for (const Diagnostic& diagnostic : diagnostics) renderer.add(diagnostic);
  return renderer.text();
}

Value to_value(const Diagnostics& diagnostics) {
  List entries;
  for (const Diagnostic& diagnostic : diagnostics) {
    Map entry = entry_value(diagnostic.where, diagnostic.message);
    entry.set("severity", diagnostic.severity == Severity::error ? "error" : "warning");
    if (!diagnostic.hint.empty()) entry.set("hint", diagnostic.hint);
    List notes;
    for (const Diagnostic::Note& note : diagnostic.notes) {
      notes.emplace_back(entry_value(note.where, note.message));
    }
    entry.set("notes", std::move(notes));
    entries.emplace_back(std::move(entry));
  }
  return entries;
}

Diagnostics diagnostics_from(const Value& value) {
  Diagnostics diagnostics;
  for (const Value& entry : value.as_list()) {
    Diagnostic diagnostic{
        .severity = entry["severity"] == "warning" ? Severity::warning : Severity::error,
        .where = span_from(entry),
        .message = text_from(entry["message"]),
        .hint = text_from(entry["hint"])};
    if (entry["notes"].is_list()) {
      for (const Value& note : entry["notes"].as_list()) {
        diagnostic.notes.push_back({span_from(note), text_from(note["message"])});
      }
    }
    diagnostics.push_back(std::move(diagnostic));
  }
  return diagnostics;
}

Rejection::Rejection(Diagnostics diagnostics, std::string code)
    : Error{Kind::invalid, std::string{trim(render(diagnostics))}, std::move(code)},
      diagnostics_{std::move(diagnostics)} {}

}  // namespace tutti
