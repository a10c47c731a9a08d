#include "storage/role.hpp"

#include <array>

namespace tutti {

std::string_view to_string(Role role) {
  constexpr std::array names{"none", "viewer", "operations", "user", "manager", "sys_admin"};
  return names.at(static_cast<std::size_t>(role));
}

std::optional<Role> tenant_role_from(std::string_view name) {
  for (const Role role : {Role::viewer, Role::operations, Role::user, Role::manager}) {
    if (to_string(role) == name) return role;
  }
  return std::nullopt;
}

}  // namespace tutti
