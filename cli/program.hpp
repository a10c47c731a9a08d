#pragma once

#include "cli/arguments.hpp"
#include "cli/parser.hpp"

namespace tutti::cli {

/// Every command and option. They write to `arguments` and read from it, so it must outlive them.
[[nodiscard]] Command program(Arguments& arguments);

}  // namespace tutti::cli
