#pragma once

#include <memory>

#include "storage/journal.hpp"
#include "storage/sql/database.hpp"

namespace tutti {

/// While it lives, whatever this thread writes to a fenced database is stored only if the lease
/// still holds. That covers operations that use the manager's services, as a Component's do.
class LeaseScope {
 public:
  explicit LeaseScope(const Lease& lease);
  LeaseScope(const LeaseScope&) = delete;
  LeaseScope& operator=(const LeaseScope&) = delete;
  ~LeaseScope();
};

[[nodiscard]] std::unique_ptr<sql::Database> fenced(std::unique_ptr<sql::Database> database);

}  // namespace tutti
