#pragma once

#include <string>
#include <thread>

#include "core/time.hpp"

namespace tutti::api {

/// Keeps systemd informed, as sd_notify(3) describes, and feeds its watchdog for as long as the
/// scheduler is not stuck. It does nothing in a process that systemd did not start.
class ServiceManager {
 public:
  ServiceManager();

  void ready(const std::string& status) const;
  void stopping(Duration grace) const;

 private:
  void notify(const std::string& message) const;
  void feed_watchdog(const std::stop_token& stop, Duration limit) const;

  std::string socket_;
  std::jthread feeder_;
};

}  // namespace tutti::api
