#include "plugins/ssh/connection_pool.hpp"

#include <condition_variable>

namespace tutti::ssh {
namespace {

/// A connection is closed by the second sweep that finds it idle.
constexpr std::chrono::seconds sweep_interval{30};

/// Each is a process and some descriptors: with more than these, sweeps do not wait for the clock.
constexpr std::size_t comfortable_size = 100;

}  // namespace

std::shared_ptr<Connection> ConnectionPool::connect(const Target& target,
                                                    const std::stop_token& stop) {
  std::shared_ptr<Connection> connection = find_or_start(target);
  connection->await_login(stop);
  return connection;
}

std::shared_ptr<Connection> ConnectionPool::find_or_start(const Target& target) {
  const std::string key = target.fingerprint();
  const std::scoped_lock lock{mutex_};
  if (const auto found = entries_.find(key);
      found != entries_.end() && found->second.connection->is_usable()) {
    found->second.was_idle = false;
    return found->second.connection;
  }

  if (entries_.size() >= comfortable_size) sweep();
  if (!sweeper_.joinable()) {
    sweeper_ = std::jthread{[this](const std::stop_token& stop) { keep_sweeping(stop); }};
  }
  known_hosts_.prepare();
  auto connection = std::make_shared<Connection>(target, known_hosts_);
  entries_[key] = {connection};
  return connection;
}

void ConnectionPool::sweep() {
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = next->second;
    const bool is_idle = entry.connection.use_count() == 1;
    const bool was_idle = std::exchange(entry.was_idle, is_idle);
    next = is_idle && was_idle ? entries_.erase(next) : std::next(next);
  }
}

void ConnectionPool::keep_sweeping(const std::stop_token& stop) {
  std::condition_variable_any timer;
  std::unique_lock lock{mutex_};
  while (!timer.wait_for(lock, stop, sweep_interval, [&] { return stop.stop_requested(); }))
    sweep();
}

}  // namespace tutti::ssh
