#pragma once

#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <sys/types.h>

namespace tutti::runner {

using Clock = std::chrono::steady_clock;

/// Time since boot, in the unit in which the kernel tells when a process started.
[[nodiscard]] std::int64_t ticks_now();

/// A process group, told from any later one that has its number.
struct Group {
  pid_t id = 0;
  pid_t session = 0;
  /// A moment at which the group existed. The kernel reuses neither number while a member lives, so
  /// a process that bears one and started later proves that the group has gone.
  std::int64_t alive_at = 0;
};

struct ProcessInfo {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t group = 0;
  pid_t session = 0;
  std::int64_t started = 0;
  bool is_zombie = false;
};

/// All processes, as they are now.
class ProcessTable {
 public:
  /// Throws Error if they cannot all be read.
  ProcessTable();

  /// The living ones, oldest first.
  [[nodiscard]] std::vector<ProcessInfo> members(const Group& group) const;
  [[nodiscard]] std::vector<ProcessInfo> children(pid_t parent) const;

 private:
  using Index = std::unordered_multimap<pid_t, pid_t>;

  [[nodiscard]] std::vector<ProcessInfo> living(const Index& index, pid_t key) const;

  std::unordered_map<pid_t, ProcessInfo> processes_;
  Index by_group_;
  Index by_parent_;
};

/// Ends a group, and those that its members have made within the session, as `timeout` does: first
/// by SIGTERM, and after a grace period by SIGKILL.
class Termination {
 public:
  explicit Termination(const Group& group) : groups_{group} {}

  /// Sends the signal that is due. True once nothing is alive. `unreaped_child` is a process whose
  /// number cannot have been reused, or zero.
  [[nodiscard]] bool advance(const ProcessTable& table, pid_t unreaped_child);

  /// Soon at first, and seldom for a process that will not die.
  [[nodiscard]] Clock::time_point next_look() const;
  /// Whether SIGKILL has long had no effect, as on a process of root's or one stuck in the kernel.
  [[nodiscard]] bool is_overdue() const;

 private:
  void follow_children(const ProcessTable& table);

  std::vector<Group> groups_;
  Clock::time_point begun_ = Clock::now();
  bool warned_ = false;
};

}  // namespace tutti::runner
