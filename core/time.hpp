#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace tutti {

using Duration = std::chrono::milliseconds;

/// Wall-clock time, because deadlines are stored and must mean the same after a restart.
using Time = std::chrono::sys_time<Duration>;

[[nodiscard]] Time current_time();

/// Clamped to between zero and a century, so that adding it to a Time cannot overflow.
[[nodiscard]] Duration from_seconds(double seconds);
[[nodiscard]] double to_seconds(Duration duration);

/// "2024-08-12T15:16:13.042Z"
[[nodiscard]] std::string format_time(Time time);

/// Reads that form, also with a space for the T and without zone, fraction, seconds or time.
[[nodiscard]] std::optional<Time> parse_time(std::string_view text);

/// "250 ms", "3.5 s", "2 min 5 s"
[[nodiscard]] std::string format_duration(Duration duration);

}  // namespace tutti
