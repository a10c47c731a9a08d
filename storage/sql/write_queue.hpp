#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include "storage/sql/database.hpp"

namespace tutti::sql {

/// The connection that a database writes on.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Waits until no other writer, in any process, has a transaction open.
  virtual Transaction& begin() = 0;
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;
  /// False after an error that ended the whole transaction, such as a full disk.
  [[nodiscard]] virtual bool in_transaction() const = 0;
};

/// Commits writes in groups: a caller that finds nobody committing takes all the work that has
/// queued, and pays for it with one fsync.
class WriteQueue {
 public:
  explicit WriteQueue(Writer& writer) : writer_{writer} {}

  /// As Database::write.
  void run(const Database::Work& work);

 private:
  struct Write;

  void commit(const std::vector<Write*>& group) noexcept;
  void run_apart(Transaction& transaction, Write& write);

  Writer& writer_;  ///< For whoever set `committing_`.

  std::mutex mutex_;  ///< Guards the queue, `committing_` and each Write's `done`.
  std::condition_variable turn_;
  std::vector<Write*> queue_;
  bool committing_ = false;
};

}  // namespace tutti::sql
