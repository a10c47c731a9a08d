#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "plugins/ssh/login.hpp"
#include "plugins/ssh/subprocess.hpp"

namespace tutti::ssh {

/// One logged-in `ssh`, which carries the sessions of any number of threads. It lives until its
/// standard input ends, so it never outlives this process, however that dies.
class Connection {
 public:
  /// Starts to connect.
  Connection(const Target& target, const KnownHosts& known_hosts);
  ~Connection();

  /// Returns once it is logged in. Throws SessionFailure if it cannot be, and Error on a stop.
  void await_login(const std::stop_token& stop);

  /// False once it has ended, or its host's key has been forgotten: that host may be gone.
  [[nodiscard]] bool is_usable();

  /// Waits until fewer than `limit` turns are held, and holds one as long as the result lives.
  /// Throws Error on a stop.
  [[nodiscard]] std::shared_ptr<void> take_turn(int limit, const std::stop_token& stop);

  /// Runs entry_command. Beyond the host's MaxSessions, `ssh` logs in again for this shell alone.
  [[nodiscard]] Subprocess open_shell() const;

 private:
  enum class State { connecting, ready, ended };

  [[nodiscard]] Subprocess run_ssh(const std::string& master) const;
  void attend(Duration patience);
  [[nodiscard]] bool is_key_kept() const;

  const Target target_;
  const KnownHosts known_hosts_;
  const Login login_;
  const std::string socket_;  ///< Relative, since a socket's path is limited to 108 bytes.
  const std::chrono::steady_clock::time_point deadline_;

  std::mutex mutex_;  ///< Guards master_ and state_.
  Subprocess master_;
  State state_ = State::connecting;

  std::mutex turns_mutex_;
  std::condition_variable_any turn_ended_;
  int turns_ = 0;
};

}  // namespace tutti::ssh
