#pragma once

#include <string>
#include <string_view>

#include "api/http/router.hpp"
#include "storage/role.hpp"

// Who may call what. A route's permission follows from its resource and its method, so a new route
// is guarded without a word here, and one of a new resource is for sys_admins until it has a row.

namespace tutti::api {

struct Permission {
  std::string_view resource;
  bool only_reads = false;
  Role least = Role::sys_admin;

  /// "deployments:write"
  [[nodiscard]] std::string name() const;
};

/// The result refers to `route`.
[[nodiscard]] Permission permission_for(const http::Router::Route& route);

/// The names of all that the role has.
[[nodiscard]] Strings permissions_of(Role role);

/// Whether anyone may call it without credentials.
[[nodiscard]] bool is_public(const http::Router::Route& route);

}  // namespace tutti::api
