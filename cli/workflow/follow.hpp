#pragma once

#include <cstdint>

#include "cli/client/client.hpp"
#include "cli/terminal/output.hpp"

namespace tutti::cli {

/// Where a command tells what it is doing: with --json, standard output is not for that.
[[nodiscard]] Output& narration(const Arguments& arguments);

/// Shows an execution's progress, from the event after `cursor`, and gives the execution as it was
/// last seen. Ctrl-C cancels it, and a second one kills its operations. After SIGTERM it may be
/// unfinished.
[[nodiscard]] Value follow(Client& client, const Arguments& arguments, Value execution,
                           std::int64_t cursor = 0);

}  // namespace tutti::cli
