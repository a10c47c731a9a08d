#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::sql {

/// The scripts that take an empty database to the latest schema, whose version is their number. A
/// released one is never edited. Lines between `-- only sqlite` or `-- only postgresql` and the
/// next such line, or `-- both`, are kept for that `dialect` alone.
[[nodiscard]] std::vector<std::string> migrations(std::string_view dialect);

/// Throws Error for a database, called `name`, that a newer Tutti wrote.
void require_known_schema(std::size_t schema_version, std::string_view name);

}  // namespace tutti::sql
