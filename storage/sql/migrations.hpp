#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tutti::sql {

/// A schema's version is the number of migrations that it has had. A released one is never edited.
[[nodiscard]] std::size_t latest_schema_version();

/// The script that takes a schema from `version` to the next. Lines between `-- only sqlite` or
/// `-- only postgresql` and the next such line, or `-- both`, are kept for that `dialect` alone.
[[nodiscard]] std::string migration_from(std::size_t version, std::string_view dialect);

/// Throws Error for a database, called `name`, that a newer Tutti wrote.
void require_known_schema(std::size_t schema_version, std::string_view name);

}  // namespace tutti::sql
