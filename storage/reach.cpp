#include "storage/reach.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti {

Reach Reach::with_globals() const {
  Reach wider = *this;
  wider.globals = true;
  return wider;
}

bool Reach::admits(const Ownership& row) const {
  return controls(row) || (globals && row.visibility == "global") ||
         (row.visibility != "private" && contains(joined, row.tenant));
}

bool Reach::controls(const Ownership& row) const {
  return everywhere || contains(administered, row.tenant) ||
         (row.created_by == user && contains(joined, row.tenant));
}

void Reach::require_admits(const Ownership& row, std::string_view what, std::string_view id) const {
  if (admits(row)) return;
  throw Error{Error::Kind::forbidden,
              fmt::format("{} '{}' is global, and only its own tenant, '{}', may change it", what,
                          id, row.tenant)};
}

Reach::Condition Reach::condition(std::string_view table, std::string_view owner) const {
  if (everywhere) return {"1 = 1"};
  Strings ways;
  Strings arguments;
  const auto tenant_among = [&](const Strings& tenants) {
    arguments.insert(arguments.end(), tenants.begin(), tenants.end());
    return fmt::format("{}.tenant IN ({})", table, join(Strings(tenants.size(), "?"), ", "));
  };
  if (!administered.empty()) ways.push_back(tenant_among(administered));
  if (!joined.empty()) {
    const std::string creator = fmt::format("{}.created_by", table);
    ways.push_back(fmt::format("{} AND ({}.visibility <> 'private' OR {} = ?)",
                               tenant_among(joined), table, owner.empty() ? creator : owner));
    arguments.push_back(user);
  }
  if (globals) ways.push_back(fmt::format("{}.visibility = 'global'", table));
  if (ways.empty()) return {"1 = 0"};
  return {"(" + join(ways, " OR ") + ")", std::move(arguments)};
}

}  // namespace tutti
