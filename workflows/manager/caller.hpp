#pragma once

#include <string>

#include "storage/reach.hpp"
#include "storage/role.hpp"

namespace tutti {

class Accounts;

/// Who asks, and in which tenant. The defaults are those of whoever owns a new store.
struct Caller {
  std::string user = "admin";
  std::string tenant = "default_tenant";
  Role role = Role::sys_admin;

  bool only_reads = false;   ///< The request changes nothing, so it may look beyond its tenant.
  bool all_tenants = false;  ///< It asks to, and `memberships` says where.
  OrderedMap<Role> memberships;
  bool ignores_maintenance = false;

  /// For work that goes on in a user's name, such as a workflow's: their role as it is now.
  [[nodiscard]] static Caller acting_as(const Accounts& accounts, const std::string& user,
                                        const std::string& tenant);

  /// What this request may see or, unless it only reads, change.
  [[nodiscard]] Reach reach() const;
  /// What it may build on: a global blueprint, say.
  [[nodiscard]] Reach usable() const { return reach().with_globals(); }

  /// For what this caller makes now; empty means `tenant`. Throws Error for an unknown visibility,
  /// and for `global` from anyone but a sys_admin.
  [[nodiscard]] Ownership ownership(const std::string& visibility = {}) const;
};

}  // namespace tutti
