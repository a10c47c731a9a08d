#pragma once

#include <atomic>
#include <memory>

#include "storage/postgres/connection.hpp"
#include "storage/sql/write_queue.hpp"

namespace tutti::postgres {

/// All managers take turns at writing, under one advisory lock. That gives each transaction what it
/// has in SQLite: nothing changes under it, and keys grow in the order of commits.
class Writer final : public sql::Writer {
 public:
  explicit Writer(Address address) : address_{std::move(address)} {}

  sql::Transaction& begin() override;
  /// If the connection breaks before the answer, this waits until the server can say whether the
  /// commit happened: to guess either way would lose work or store it twice.
  void commit() override;
  void roll_back() noexcept override;
  [[nodiscard]] bool in_transaction() const override;

  /// Throws StoreFailure while a commit is in doubt, so that other writes need not wait for it.
  void require_sure() const;

  static constexpr const char* take_turn = "BEGIN; SELECT pg_advisory_xact_lock(x'54757474'::int)";
  /// Notified by every commit.
  static constexpr const char* channel = "tutti_commits";

 private:
  bool last_commit_happened();

  Address address_;
  std::unique_ptr<Connection> connection_;
  std::int64_t commits_ = 0;
  std::atomic<bool> in_doubt_ = false;
};

}  // namespace tutti::postgres
