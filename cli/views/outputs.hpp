#pragma once

#include "cli/terminal/text.hpp"
#include "cli/views/names.hpp"
#include "core/text.hpp"

namespace tutti::cli {

/// `name: value`, with the further lines of a value indented.
[[nodiscard]] inline Lines value_lines(const Map& values) {
  Lines lines;
  for (const auto& [name, value] : values) {
    lines.push_back(
        {{one_line(name), Style::bold}, {": " + replace_all(as_text(value), "\n", "\n  ")}});
  }
  return lines;
}

}  // namespace tutti::cli
