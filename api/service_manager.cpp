#include "api/service_manager.hpp"

#include <cstddef>
#include <cstdlib>

#include <sys/socket.h>
#include <sys/un.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/log.hpp"
#include "core/pause.hpp"
#include "workflows/scheduler/pulse.hpp"

namespace tutti::api {
namespace {

using namespace std::chrono_literals;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

ServiceManager::ServiceManager() : socket_{variable("NOTIFY_SOCKET")} {
  const Duration limit{std::atoll(variable("WATCHDOG_USEC").c_str()) / 1000};
  const std::string watched = variable("WATCHDOG_PID");
  if (limit <= 0ms || (!watched.empty() && watched != std::to_string(::getpid()))) return;
  feeder_ =
      std::jthread{[this, limit](const std::stop_token& stop) { feed_watchdog(stop, limit); }};
}

void ServiceManager::ready(const std::string& status) const {
  notify("READY=1\nSTATUS=" + status);
}

void ServiceManager::stopping(Duration grace) const {
  // Operations that the grace period does not see out must still be ended.
  const std::chrono::microseconds needed = grace + 30s;
  notify(fmt::format("STOPPING=1\nEXTEND_TIMEOUT_USEC={}", needed.count()));
}

void ServiceManager::notify(const std::string& message) const {
  if (socket_.empty()) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t length = socket_.copy(address.sun_path, sizeof address.sun_path);
  if (socket_.starts_with('@')) address.sun_path[0] = '\0';
  const FileDescriptor socket{::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  if (::sendto(socket.get(), message.data(), message.size(), MSG_DONTWAIT,
               reinterpret_cast<const sockaddr*>(&address),
               static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + length)) < 0) {
    log(LogLevel::warning, system_failure("notify systemd").what());
  }
}

void ServiceManager::feed_watchdog(const std::stop_token& stop, Duration limit) const {
  const Duration interval = limit / 4;
  do {
    if (scheduler_pulse.is_stuck(interval)) {
      log(LogLevel::error,
          fmt::format("the scheduler has been stuck for over {}, so the watchdog is not fed",
                      format_duration(interval)));
    } else {
      notify("WATCHDOG=1");
    }
  } while (pause_unless_stopped(interval, stop));
}

}  // namespace tutti::api
