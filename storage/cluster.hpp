#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/time.hpp"
#include "storage/common.hpp"

namespace tutti {

namespace postgres {
struct Address;
class Pool;
}  // namespace postgres

struct ManagerRecord {
  std::string name;
  std::string version;
  Time started_at;
  Time seen_at;
  std::string state;  ///< "active", "leaving" or "lost".
  std::int64_t executions = 0;
};

/// How managers on one PostgreSQL share their work. Times are the database's. Nothing here waits
/// for the turn to write, so a long write cannot cost a manager its lease. Any thread may call it.
class Cluster {
 public:
  explicit Cluster(const postgres::Address& address);
  ~Cluster();

  /// This process's name in the store; a restart gets a new one.
  [[nodiscard]] const std::string& id() const;

  /// Joins, or renews the lease under which this manager holds its executions and locks.
  void renew(const std::string& name, Duration lease, bool leaving);
  /// Frees all that a manager holds, at once: for our own end, or a process known to be dead.
  void dismiss(const std::string& manager);

  /// Ends the transactions of managers that have been silent for `silence`, since a frozen one may
  /// be holding the turn to write; and forgets those that are long gone.
  void clear_away(Duration silence);

  struct Appetite {
    /// Only if our own lease has been unbroken for a while: after an outage of the database, the
    /// others need a moment to renew theirs.
    bool takes_from_lapsed = false;
    /// Whether to take what another manager should have, and has left lying.
    bool beyond_share = false;
  };
  /// Takes our share of the executions that have no manager, raising their epochs. Returns the
  /// first that is still without one, if any.
  std::optional<Key> adopt(const Appetite& appetite);

  /// Our executions that have yet to be taken up, or have been cancelled or resumed.
  [[nodiscard]] std::vector<Key> needing_attention();
  /// Calls `changed`, as long as the result lives, whenever those two may give something new.
  [[nodiscard]] std::jthread watch(std::function<void()> changed);

  [[nodiscard]] bool try_lock(const std::string& name);
  void unlock(const std::string& name);

  [[nodiscard]] std::vector<ManagerRecord> managers();

 private:
  std::unique_ptr<const postgres::Address> address_;
  std::unique_ptr<postgres::Pool>
      lease_pool_;  ///< For renewals alone, so that they wait for nothing.
  std::unique_ptr<postgres::Pool> pool_;
};

}  // namespace tutti
