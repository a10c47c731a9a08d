#pragma once

#include "cli/terminal/output.hpp"
#include "engine/model/diagnostic.hpp"

namespace tutti::cli {

inline void print_diagnostics(const Diagnostics& diagnostics) {
  err().write(render(diagnostics, err().has_colour()));
}

}  // namespace tutti::cli
