#pragma once

#include <memory>
#include <utility>

#include "storage/sql/database.hpp"
#include "storage/store_failure.hpp"

namespace tutti::testing {

/// No std::exception, so that nothing in the product can catch it and tidy up.
struct Crash {};

struct Faults {
  int commits = 0;
  int crash_at = -1;  ///< A value of `commits`.
  bool crash_after_writing = false;
  bool disk_full = false;
};

/// A real database whose commits fail on demand.
class FaultyDatabase : public sql::Database {
 public:
  FaultyDatabase(std::unique_ptr<sql::Database> real, Faults& faults)
      : real_{std::move(real)}, faults_{faults} {}

  void run_read(const Work& work) override { real_->run_read(work); }

  void run_write(const Work& work) override {
    if (faults_.disk_full) throw StoreFailure{"the disk is full"};
    const bool crash = faults_.commits++ == faults_.crash_at;
    if (!crash || faults_.crash_after_writing) real_->run_write(work);
    if (crash) throw Crash{};
  }

  void listen(std::function<void()> listener) override { real_->listen(std::move(listener)); }

 private:
  std::unique_ptr<sql::Database> real_;
  Faults& faults_;
};

}  // namespace tutti::testing
