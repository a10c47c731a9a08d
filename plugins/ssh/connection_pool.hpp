#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <unordered_map>

#include "plugins/ssh/connection.hpp"

namespace tutti::ssh {

/// One connection for each host and login, closed when it has been idle for a while.
class ConnectionPool {
 public:
  explicit ConnectionPool(KnownHosts known_hosts) : known_hosts_{std::move(known_hosts)} {}

  /// Throws as Connection::await_login does.
  [[nodiscard]] std::shared_ptr<Connection> connect(const Target& target,
                                                    const std::stop_token& stop);

 private:
  struct Entry {
    std::shared_ptr<Connection> connection;
    bool was_idle = false;  ///< At the last sweep.
  };

  [[nodiscard]] std::shared_ptr<Connection> find_or_start(const Target& target);
  void sweep();
  void keep_sweeping(const std::stop_token& stop);

  const KnownHosts known_hosts_;
  std::mutex mutex_;  ///< Guards all below.
  std::unordered_map<std::string, Entry> entries_;
  std::jthread sweeper_;
};

}  // namespace tutti::ssh
