#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/parser.hpp"

namespace tutti::cli {

/// The options of `serve` that can also be set in the environment and in the settings file.
[[nodiscard]] std::vector<OptionGroup> daemon_settings(Arguments& arguments);

}  // namespace tutti::cli
