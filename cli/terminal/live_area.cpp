#include "cli/terminal/live_area.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tutti::cli {

void LiveArea::draw(const Lines& lasting, Lines live) {
  if (!output_.is_terminal()) return output_.print(lasting);
  const auto [columns, rows] = output_.size();

  // In a window that has become narrower, a line now takes several rows.
  std::size_t rows_drawn = 0;
  for (const std::size_t width : widths_)
    rows_drawn += std::max(width + columns - 1, columns) / columns;
  const std::string erase = rows_drawn > 0 ? fmt::format("\r\x1b[{}A\x1b[J", rows_drawn) : "";

  // The cursor can neither climb above the screen nor tell when a line has wrapped.
  live.resize(std::min(live.size(), rows - 1));
  widths_.clear();
  for (Line& line : live) {
    line = fit(line, columns - 1);
    widths_.push_back(0);
    for (const Span& span : line) widths_.back() += width_of(span.text);
  }
  // One write, so that nothing flickers.
  output_.write(erase + output_.render(lasting) + output_.render(live));
}

}  // namespace tutti::cli
