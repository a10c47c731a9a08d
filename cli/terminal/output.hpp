#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cli/terminal/text.hpp"
#include "core/value.hpp"

namespace tutti::cli {

/// Standard output or standard error. A failed write is remembered rather than thrown: a closed
/// pipe must not stop a workflow.
class Output {
 public:
  struct Size {
    std::size_t columns = 80;
    std::size_t rows = 24;
  };

  explicit Output(int descriptor);

  /// Whether it is a terminal that can move its cursor.
  [[nodiscard]] bool is_terminal() const { return terminal_; }
  [[nodiscard]] bool has_colour() const { return colour_; }
  [[nodiscard]] Size size() const;

  /// The `errno` of the first write that failed, or 0.
  [[nodiscard]] int failure() const { return failure_; }

  void print(std::string_view line);
  void print(const Lines& lines);
  void print_json(const Value& value);

  /// The bytes that `print` writes.
  [[nodiscard]] std::string render(const Lines& lines) const;

  /// Writes `bytes` as they are, so they must be harmless already.
  void write(std::string_view bytes);

 private:
  int descriptor_;
  bool terminal_;
  bool colour_;
  int failure_ = 0;
};

[[nodiscard]] Output& out();
[[nodiscard]] Output& err();

/// A command's answer: `data` for --json, and otherwise `text`.
void print_result(bool json, const Value& data, const Lines& text);
void print_result(bool json, const Value& data, std::string_view text);

void print_error(std::string_view message);
void print_warning(std::string_view message);

}  // namespace tutti::cli
