#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <thread>

#include "storage/cluster.hpp"
#include "workflows/scheduler/options.hpp"

namespace tutti {

/// A scheduler's place among the managers of one PostgreSQL: it keeps the lease, takes a share of
/// the executions, and says when operations must stop because the lease is about to lapse.
class Membership {
 public:
  /// Joins, in place of the last manager on `folder`, whose lock we hold; or throws Error. `attend`
  /// and the options' `on_ring` are called on another thread.
  Membership(Cluster& cluster, const Path& folder, const SchedulerOptions& options,
             std::function<void(Key)> attend);
  /// Hands all our executions over, so nothing of them may still run.
  ~Membership();

  void take_no_more();

  /// Stopped some time before another manager could take over; if we are in that time now, it is
  /// stopped already. It does not depend on any call to the database returning.
  [[nodiscard]] std::stop_token tenure();
  /// Stops it if that is due: after a freeze, a worker may wake before the guard does.
  void check_tenure();

  /// For a name that no other operation of this manager holds. Waits for those of other managers,
  /// and throws Error if `stop` comes first.
  void lock(const std::string& name, const std::stop_token& stop);
  void unlock(const std::string& name);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Duration heartbeat() const { return options_.lease / 5; }
  void renew();
  void keep_renewing(const std::stop_token& stop);
  void guard_tenure(const std::stop_token& stop);
  void keep_adopting(const std::stop_token& stop);
  void release_locks();

  Cluster& cluster_;
  const SchedulerOptions& options_;
  const std::function<void(Key)> attend_;
  std::atomic<bool> leaving_ = false;

  std::mutex mutex_;  ///< Guards the next four.
  Clock::time_point tenure_ends_;
  Clock::time_point unbroken_since_;
  std::stop_source tenure_;
  bool has_news_ = false;
  std::condition_variable_any changed_;

  std::mutex locks_mutex_;  ///< Held across a release, so that it cannot undo a later `lock`.
  std::set<std::string> unreleased_;

  std::vector<std::jthread> threads_;
};

}  // namespace tutti
