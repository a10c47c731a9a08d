#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "plugins/script/process/process.hpp"

namespace tutti {

inline constexpr std::size_t max_line_size = std::size_t{64} << 10;
inline constexpr std::size_t max_output_size = std::size_t{4} << 20;
inline constexpr std::size_t max_output_lines = 10'000;

using LineSink = std::function<void(Stream, std::string_view line)>;

/// Turns what one process writes into lines, in bounded memory. Past the limits only the last lines
/// come through, at the end.
///
/// Secrets are masked later, line by line, and half a secret would not be recognised. So no line is
/// ever given in part: one that is too long is left out.
class OutputLines {
 public:
  explicit OutputLines(LineSink sink) : sink_{std::move(sink)} {}

  void feed(Stream stream, std::string_view bytes);
  /// Gives what is still held.
  void finish();

 private:
  struct Pending {
    std::string text;         ///< The start of a line or, past the limits, the latest bytes.
    std::size_t dropped = 0;  ///< How many bytes were lost: after that start, or before the latest.
  };

  [[nodiscard]] bool past_limits() const;
  void end_line(Stream stream);
  void keep_only_the_latest(Stream stream);
  void give_last_lines(Stream stream);
  Pending& pending(Stream stream) { return pending_.at(static_cast<std::size_t>(stream)); }

  LineSink sink_;
  std::array<Pending, 2> pending_;
  std::size_t lines_ = 0;
  std::size_t size_ = 0;
  bool overflowed_ = false;
};

}  // namespace tutti
