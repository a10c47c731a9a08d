#include "core/log.hpp"

#include <array>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace tutti {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
  using namespace spdlog::level;
  return std::array{debug, info, warn, err}.at(static_cast<std::size_t>(level));
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"tutti", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    made.set_level(spdlog::level::warn);
    return made;
  }();
  return instance;
}

}  // namespace

std::string_view to_string(LogLevel level) {
  return std::array{"debug", "info", "warning", "error"}.at(static_cast<std::size_t>(level));
}

void log(LogLevel level, std::string_view message) {
  logger().log(to_spdlog(level), spdlog::string_view_t{message.data(), message.size()});
}

void set_log_level(LogLevel level) {
  logger().set_level(to_spdlog(level));
}

}  // namespace tutti
