#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "storage/common.hpp"
#include "storage/table.hpp"

namespace tutti {

/// Who changed what. It holds names only, never a value.
struct AuditEntry {
  Key key = 0;
  Time at;
  std::string user;
  std::string tenant;
  std::string resource;      ///< "deployments"
  std::string subject;       ///< Which one.
  std::string operation;     ///< "create", "update" or "delete"
  std::string request;       ///< "POST /executions (install)"
  std::string address;       ///< The client's.
  std::string execution_id;  ///< Of the workflow that made the change, if one did.
  bool failed = false;       ///< The request changed something, and then failed.
};

/// While one lives, the first write that its thread makes to a store takes the entry along in the
/// same transaction. So no kill can part a change from its entry, and what changes nothing has
/// none.
class AuditScope {
 public:
  explicit AuditScope(AuditEntry pending);
  AuditScope(const AuditScope&) = delete;
  AuditScope& operator=(const AuditScope&) = delete;
  ~AuditScope();

  AuditEntry entry;  ///< Has a key once it is stored.

 private:
  AuditScope* outer_;
};

/// `database`, whose writes honour an AuditScope.
[[nodiscard]] std::unique_ptr<sql::Database> audited(std::unique_ptr<sql::Database> database);

class Audit : public Table {
 public:
  using Table::Table;

  /// Stores `subject` and `failed`, which may be known only afterwards.
  void amend(const AuditEntry& entry);

  [[nodiscard]] Page<AuditEntry> list(const ListQuery& query) const;

  /// Returns how many there were.
  std::int64_t remove_before(Time time);
};

}  // namespace tutti
