#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "core/log.hpp"
#include "core/log_format.hpp"

namespace tutti::cli {

struct LogSettings {
  LogLevel level = LogLevel::info;
  LogFormat format = LogFormat::text;
};

/// Throws Error for a level or a format that does not exist.
[[nodiscard]] LogSettings log_settings(const Arguments& arguments);
void apply(LogSettings settings);

/// A line for whoever started the daemon. It goes to standard output, unless that would put plain
/// text into a log of JSON.
void announce(const std::string& line);

}  // namespace tutti::cli
