#include "storage/fence.hpp"

#include <optional>
#include <utility>

#include "core/error.hpp"

namespace tutti {
namespace {

thread_local std::optional<Lease> current_lease;

class FencedDatabase final : public sql::Database {
 public:
  explicit FencedDatabase(std::unique_ptr<sql::Database> inner) : inner_{std::move(inner)} {}

  void run_read(const Work& work) override { inner_->run_read(work); }
  void listen(std::function<void()> listener) override { inner_->listen(std::move(listener)); }
  void drop_caches() override { inner_->drop_caches(); }

  void run_write(const Work& work) override {
    if (!current_lease) return inner_->run_write(work);
    // A copy, since the work may run on another thread.
    inner_->write([&work, lease = *current_lease](sql::Transaction& db) {
      if (db.integer("SELECT epoch FROM executions WHERE key = ? FOR UPDATE", {lease.execution}) !=
          lease.epoch) {
        throw conflict("this operation's execution was deleted, or taken over");
      }
      work(db);
    });
  }

 private:
  std::unique_ptr<sql::Database> inner_;
};

}  // namespace

LeaseScope::LeaseScope(const Lease& lease) {
  current_lease = lease;
}

LeaseScope::~LeaseScope() {
  current_lease.reset();
}

std::unique_ptr<sql::Database> fenced(std::unique_ptr<sql::Database> database) {
  return std::make_unique<FencedDatabase>(std::move(database));
}

}  // namespace tutti
