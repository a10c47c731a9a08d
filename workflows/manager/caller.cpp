#include "workflows/manager/caller.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/accounts.hpp"

namespace tutti {

Caller Caller::acting_as(const Accounts& accounts, const std::string& user,
                         const std::string& tenant) {
  // A store that only commands have used has no record of its owner.
  if (user == first_user) return {user, tenant, Role::sys_admin};
  const std::optional<UserRecord> record = accounts.find_user(user);
  return {user, tenant, record && record->active ? record->role_in(tenant) : Role::none};
}

Reach Caller::reach() const {
  Reach reach;
  reach.tenant = tenant;
  reach.user = user;
  const auto add = [&](const std::string& name, Role its_role) {
    (its_role >= Role::manager ? reach.administered : reach.joined).push_back(name);
  };
  add(tenant, role);
  reach.globals = only_reads;
  if (only_reads && all_tenants) {
    reach.everywhere = role == Role::sys_admin;
    for (const auto& [name, its_role] : memberships) add(name, its_role);
  }
  return reach;
}

Ownership Caller::ownership(const std::string& visibility) const {
  if (!contains(Strings{"", "private", "tenant", "global"}, visibility)) {
    throw invalid(
        fmt::format("'visibility' must be private, tenant or global, not '{}'", visibility));
  }
  if (visibility == "global" && role != Role::sys_admin) {
    throw Error{Error::Kind::forbidden, "only a sys_admin may make something global"};
  }
  return {tenant, user, visibility.empty() ? "tenant" : visibility, current_time()};
}

}  // namespace tutti
