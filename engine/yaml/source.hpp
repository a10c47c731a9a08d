#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/diagnostic.hpp"

namespace tutti::yaml {

inline constexpr std::size_t max_file_size = std::size_t{64} << 20;

/// A file's text as UTF-8 with LF line ends, however it was saved. Offsets count its bytes.
class Source {
 public:
  /// Throws Rejection for what is too large, is not text, or is neither UTF-8 nor UTF-16.
  Source(std::string name, std::string_view bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// The line that holds `offset`, without its line break.
  [[nodiscard]] std::string_view line_at(std::size_t offset) const;
  [[nodiscard]] SourceSpan span(std::size_t offset, std::size_t length = 1) const;

  /// Throws a Rejection that points at `offset`.
  [[noreturn]] void reject(std::size_t offset, std::string message, std::string hint = {}) const;

 private:
  [[nodiscard]] std::size_t line_index(std::size_t offset) const;
  void check_characters() const;

  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_{0};
};

}  // namespace tutti::yaml
