#include "core/log.hpp"

#include <array>
#include <atomic>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "core/json.hpp"
#include "core/log_format.hpp"
#include "core/text.hpp"
#include "core/time.hpp"

namespace tutti {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
  using namespace spdlog::level;
  return std::array{debug, info, warn, err}.at(static_cast<std::size_t>(level));
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"tutti", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    made.set_pattern("%v");
    made.set_level(spdlog::level::warn);
    return made;
  }();
  return instance;
}

std::atomic<LogFormat> chosen_format = LogFormat::text;

std::string formatted(LogLevel level, std::string_view message) {
  const LogFormat format = chosen_format;
  if (format == LogFormat::journal) {
    // Each line is an entry, under a priority of syslog's.
    const std::string priority =
        std::array{"<7>", "<6>", "<4>", "<3>"}.at(static_cast<std::size_t>(level));
    return priority + replace_all(message, "\n", "\n" + priority);
  }
  const std::string time = format_time(current_time());
  if (format == LogFormat::text) return fmt::format("{} {}: {}", time, to_string(level), message);
  return to_json(Map{
      {"time", time}, {"level", std::string{to_string(level)}}, {"message", std::string{message}}});
}

}  // namespace

std::string_view to_string(LogLevel level) {
  return std::array{"debug", "info", "warning", "error"}.at(static_cast<std::size_t>(level));
}

void log(LogLevel level, std::string_view message) {
  if (!logger().should_log(to_spdlog(level))) return;
  const std::string line = formatted(level, message);
  logger().log(to_spdlog(level), spdlog::string_view_t{line.data(), line.size()});
}

void set_log_format(LogFormat format) {
  chosen_format = format;
}

void set_log_level(LogLevel level) {
  logger().set_level(to_spdlog(level));
}

}  // namespace tutti
