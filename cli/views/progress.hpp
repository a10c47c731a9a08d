#pragma once

#include "cli/client/executions.hpp"
#include "cli/terminal/text.hpp"

namespace tutti::cli {

/// The workflow, a bar, the count of operations and the time so far.
[[nodiscard]] Line progress_bar(const Value& execution, Duration elapsed, std::size_t columns);

/// What is running, and what is waiting to retry.
[[nodiscard]] Lines activity_lines(const Activity& activity, Time now);

}  // namespace tutti::cli
