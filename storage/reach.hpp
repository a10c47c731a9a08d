#pragma once

#include <string>
#include <string_view>

#include "storage/common.hpp"

namespace tutti {

/// The rows that somebody may see. Every look-up by name and every list takes one, so this is the
/// one place where tenants are kept apart and visibility is judged.
struct Reach {
  Reach() = default;
  /// The manager's own, for its work within a tenant: all of that tenant's rows, and no others.
  Reach(const std::string& own_tenant) : tenant{own_tenant}, administered{own_tenant} {}
  Reach(const char* own_tenant) : Reach{std::string{own_tenant}} {}

  std::string tenant;       ///< Its row wins where several tenants have one of the same name.
  std::string user;         ///< Sees their own private rows.
  Strings joined;           ///< Tenants whose rows are seen, but for others' private ones.
  Strings administered;     ///< Tenants whose rows are all seen.
  bool globals = false;     ///< Other tenants' global rows, which may be read and used.
  bool everywhere = false;  ///< Every row there is.

  [[nodiscard]] Reach with_globals() const;

  [[nodiscard]] bool admits(const Ownership& row) const;
  /// As the row's creator, or as an administrator of its tenant.
  [[nodiscard]] bool controls(const Ownership& row) const;
  /// For a row that was found among the global ones. Throws Error unless it is admitted.
  void require_admits(const Ownership& row, std::string_view what, std::string_view id) const;

  /// `admits` in SQL, for a table with the columns of an Ownership. `owner` is an expression for
  /// the user whose private rows they are, if that is not their creator.
  struct Condition {
    std::string text;
    Strings arguments;
  };
  [[nodiscard]] Condition condition(std::string_view table, std::string_view owner = {}) const;
};

}  // namespace tutti
