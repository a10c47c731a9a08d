#pragma once

#include "cli/arguments.hpp"
#include "cli/parser.hpp"

namespace tutti::cli {

/// Every command and option. They write to `arguments` and read from it, so it must outlive them.
[[nodiscard]] Command program(Arguments& arguments);

/// The options of `serve` that can also be set in the environment and in the settings file.
[[nodiscard]] std::vector<OptionGroup> daemon_settings(Arguments& arguments);

}  // namespace tutti::cli
