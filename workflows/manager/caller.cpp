#include "workflows/manager/caller.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti {

Ownership Caller::ownership(const std::string& visibility) const {
  if (!contains(Strings{"", "private", "tenant", "global"}, visibility)) {
    throw invalid(
        fmt::format("'visibility' must be private, tenant or global, not '{}'", visibility));
  }
  return {tenant, user, visibility.empty() ? "tenant" : visibility, current_time()};
}

}  // namespace tutti
