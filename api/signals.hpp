#pragma once

#include <csignal>
#include <functional>
#include <utility>
#include <vector>

namespace tutti::api {

/// Catches the daemon's signals for as long as it lives. There is one at a time.
class Signals {
 public:
  /// Without `on_hangup`, SIGHUP is left alone.
  explicit Signals(std::function<void()> on_hangup);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  /// Until SIGINT, SIGTERM or stop(); each ends one wait. `on_hangup` is called from here.
  void wait() const;
  static void stop();

 private:
  std::function<void()> on_hangup_;
  std::vector<std::pair<int, struct sigaction>> earlier_;
};

}  // namespace tutti::api
