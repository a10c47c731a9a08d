#pragma once

#include "cli/terminal/output.hpp"

namespace tutti::cli {

/// Lines at the foot of a terminal that are redrawn in place, while others scroll by above them.
/// Where there is no terminal, only those others are written.
class LiveArea {
 public:
  explicit LiveArea(Output& output) : output_{output} {}
  LiveArea(const LiveArea&) = delete;
  LiveArea& operator=(const LiveArea&) = delete;
  ~LiveArea() { draw({}, {}); }

  /// Adds `lasting` for good, and puts `live` below it.
  void draw(const Lines& lasting, Lines live);

 private:
  Output& output_;
  std::vector<std::size_t> widths_;  ///< Of the live lines on the screen.
};

}  // namespace tutti::cli
