#pragma once

#include <optional>
#include <string_view>

namespace tutti {

/// What a user is in one tenant. Each role may do all that those before it may.
enum class Role {
  none,  ///< Logged in, but no member.
  viewer,
  operations,
  user,
  manager,
  sys_admin,  ///< Comes with the user, and holds in every tenant.
};

[[nodiscard]] std::string_view to_string(Role role);

/// One of the four that a tenant gives its members.
[[nodiscard]] std::optional<Role> tenant_role_from(std::string_view name);

}  // namespace tutti
