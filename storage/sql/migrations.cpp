#include "storage/sql/migrations.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "embedded/migrations.hpp"

namespace tutti::sql {
namespace {

/// The build puts this line before each file of storage/migrations/.
constexpr std::string_view separator = "-- next migration\n";

}  // namespace

std::size_t latest_schema_version() {
  static const std::size_t latest = split(embedded::migrations(), separator).size() - 1;
  return latest;
}

std::string migration_from(std::size_t version, std::string_view dialect) {
  constexpr std::string_view only = "-- only ";
  std::string script;
  bool kept = true;
  for (const std::string& line :
       split(split(embedded::migrations(), separator).at(version + 1), "\n")) {
    if (line.starts_with(only)) kept = line.substr(only.size()) == dialect;
    if (line == "-- both") kept = true;
    if (kept) script.append(line).append("\n");
  }
  return script;
}

void require_known_schema(std::size_t schema_version, std::string_view name) {
  if (schema_version <= latest_schema_version()) return;
  throw unavailable(
      fmt::format("the database {} was written by a newer Tutti: its schema is version {}, and "
                  "Tutti {} reads up to version {}",
                  name, schema_version, version(), latest_schema_version()));
}

}  // namespace tutti::sql
