#include "storage/at_once.hpp"

#include <utility>

namespace tutti {
namespace {

/// While it lives, what this thread asks of the database becomes part of one transaction.
class OpenWrite {
 public:
  OpenWrite(const sql::Database& database, sql::Transaction& transaction)
      : database_{database}, transaction_{transaction}, outer_{std::exchange(innermost, this)} {}
  OpenWrite(const OpenWrite&) = delete;
  OpenWrite& operator=(const OpenWrite&) = delete;
  ~OpenWrite() { innermost = outer_; }

  static sql::Transaction* on(const sql::Database& database) {
    const bool is_open = innermost != nullptr && &innermost->database_ == &database;
    return is_open ? &innermost->transaction_ : nullptr;
  }

 private:
  static inline thread_local const OpenWrite* innermost = nullptr;

  const sql::Database& database_;
  sql::Transaction& transaction_;
  const OpenWrite* outer_;
};

class JoinableDatabase final : public sql::Database {
 public:
  explicit JoinableDatabase(std::unique_ptr<sql::Database> inner) : inner_{std::move(inner)} {}

  void run_read(const Work& work) override {
    if (sql::Transaction* open = OpenWrite::on(*this)) return work(*open);
    inner_->run_read(work);
  }

  void run_write(const Work& work) override {
    if (sql::Transaction* open = OpenWrite::on(*this)) return work(*open);
    inner_->run_write(work);
  }

  void listen(std::function<void()> listener) override { inner_->listen(std::move(listener)); }
  void drop_caches() override { inner_->drop_caches(); }

 private:
  std::unique_ptr<sql::Database> inner_;
};

}  // namespace

std::unique_ptr<sql::Database> joinable(std::unique_ptr<sql::Database> database) {
  return std::make_unique<JoinableDatabase>(std::move(database));
}

void run_at_once(sql::Database& database, const std::function<void()>& work) {
  database.write([&](sql::Transaction& transaction) {
    const OpenWrite open{database, transaction};
    work();
  });
}

}  // namespace tutti
