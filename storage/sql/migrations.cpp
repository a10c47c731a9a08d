#include "storage/sql/migrations.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "embedded/migrations.hpp"

namespace tutti::sql {

std::vector<std::string> migrations(std::string_view dialect) {
  constexpr std::string_view only = "-- only ";
  std::vector<std::string> scripts;
  bool kept = true;
  for (const std::string& line : split(embedded::migrations(), "\n")) {
    if (line == "-- next migration") scripts.emplace_back();  // The build puts it before each.
    if (line.starts_with(only)) kept = line.substr(only.size()) == dialect;
    if (line == "-- both") kept = true;
    if (kept) scripts.back().append(line).append("\n");
  }
  return scripts;
}

void require_known_schema(std::size_t schema_version, std::string_view name) {
  const std::size_t latest = migrations("").size();
  if (schema_version <= latest) return;
  throw unavailable(
      fmt::format("the database {} was written by a newer Tutti: its schema is version {}, and "
                  "Tutti {} reads up to version {}",
                  name, schema_version, version(), latest));
}

}  // namespace tutti::sql
