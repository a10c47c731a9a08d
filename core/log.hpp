#pragma once

#include <string_view>

namespace tutti {

enum class LogLevel { debug, info, warning, error };

[[nodiscard]] std::string_view to_string(LogLevel level);

/// The daemon's own log, on standard error. What a deployment's users should see is an event.
void log(LogLevel level, std::string_view message);

/// The least level that is written; `warning` until set.
void set_log_level(LogLevel level);

}  // namespace tutti
