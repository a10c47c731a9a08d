#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/value.hpp"

namespace tutti {

/// A place in a user's file. It quotes its line, so it can be shown where the file is not at hand.
struct SourceSpan {
  std::string file;  ///< Empty when there is no position.
  int line = 0;      ///< From 1.
  int column = 0;    ///< From 1, in characters.
  int length = 1;
  std::string source_line;
  int first_column = 1;  ///< Where `source_line` starts: a very long line is quoted only in part.
};

/// The place of `length` bytes at `offset` in `text`, a line of UTF-8 without its line break.
[[nodiscard]] SourceSpan span_in_line(std::string file, int line, std::string_view text,
                                      std::size_t offset, std::size_t length);

enum class Severity { warning, error };

/// One problem found in a blueprint or in its inputs.
struct Diagnostic {
  struct Note {
    SourceSpan where;
    std::string message;
  };

  Severity severity = Severity::error;
  SourceSpan where;
  std::string message;      ///< unknown node type 'Comptue'
  std::string hint;         ///< did you mean 'Compute'?
  std::vector<Note> notes;  ///< The import chain, the edges of a cycle, an earlier definition.
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] bool has_errors(const Diagnostics& diagnostics);

/// As a compiler would: `FILE:LINE:COLUMN: error: ...`, the source line and a caret.
[[nodiscard]] std::string render(const Diagnostics& diagnostics, bool colour = false);

/// The form that `--json` and the REST API use, and back.
[[nodiscard]] Value to_value(const Diagnostics& diagnostics);
[[nodiscard]] Diagnostics diagnostics_from(const Value& value);

/// A blueprint or its inputs were refused. what() is the rendered diagnostics.
class Rejection : public Error {
 public:
  explicit Rejection(Diagnostics diagnostics, std::string code = {});

  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Diagnostics diagnostics_;
};

}  // namespace tutti
