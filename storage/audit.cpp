#include "storage/audit.hpp"

#include <utility>

#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing listing{.columns =
                               "key, at, username, tenant, resource, subject, operation, request, "
                               "address, execution_id, failed",
                           .from = "audit",
                           .fields = {{"ref_id", "subject"},
                                      {"id", "key", Type::integer},
                                      {"created_at", "at", Type::time, "key"},
                                      {"creator_name", "username"},
                                      {"tenant_name", "tenant"},
                                      {"ref_table", "resource"},
                                      {"operation", "operation"},
                                      {"execution_id", "execution_id"}},
                           .order = "key"};

AuditEntry read_entry(Row& row) {
  return {row.integer(), row.time(), row.text(), row.text(), row.text(),   row.text(),
          row.text(),    row.text(), row.text(), row.text(), row.boolean()};
}

Key insert_entry(Transaction& db, const AuditEntry& entry) {
  return db
      .integer(
          "INSERT INTO audit (at, username, tenant, resource, subject, operation, request, "
          "address, execution_id, failed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING key",
          {current_time(), entry.user, entry.tenant, entry.resource, entry.subject, entry.operation,
           entry.request, entry.address, entry.execution_id})
      .value();
}

thread_local AuditScope* current_scope = nullptr;

class AuditedDatabase final : public sql::Database {
 public:
  explicit AuditedDatabase(std::unique_ptr<sql::Database> inner) : inner_{std::move(inner)} {}

  void run_read(const Work& work) override { inner_->run_read(work); }

  void run_write(const Work& work) override {
    if (current_scope == nullptr || current_scope->entry.key != 0) return inner_->run_write(work);
    AuditEntry& entry = current_scope->entry;  // The work may run on another thread.
    entry.key = inner_->write([&](Transaction& db) {
      work(db);
      return insert_entry(db, entry);
    });
  }

  void listen(std::function<void()> listener) override { inner_->listen(std::move(listener)); }
  void drop_caches() override { inner_->drop_caches(); }

 private:
  std::unique_ptr<sql::Database> inner_;
};

}  // namespace

AuditScope::AuditScope(AuditEntry pending)
    : entry{std::move(pending)}, outer_{std::exchange(current_scope, this)} {}

AuditScope::~AuditScope() {
  current_scope = outer_;
}

std::unique_ptr<sql::Database> audited(std::unique_ptr<sql::Database> database) {
  return std::make_unique<AuditedDatabase>(std::move(database));
}

void Audit::amend(const AuditEntry& entry) {
  database_.write([&](Transaction& db) {
    db.execute("UPDATE audit SET subject = ?, failed = ? WHERE key = ?",
               {entry.subject, entry.failed, entry.key});
  });
}

Page<AuditEntry> Audit::list(const ListQuery& query) const {
  return listing.page(database_, {}, query, read_entry);
}

std::int64_t Audit::remove_before(Time time) {
  return database_.write(
      [&](Transaction& db) { return db.execute("DELETE FROM audit WHERE at < ?", {time}); });
}

}  // namespace tutti
