#include "storage/sqlite/schema.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/sql/migrations.hpp"

namespace tutti::sqlite {
namespace {

constexpr std::int64_t application_id = 0x54757474;  // "Tutt"

/// Reading every page of a larger database would slow each start. Damage to it is reported by the
/// first query that meets it.
constexpr std::uintmax_t largest_fully_checked = 32 << 20;

std::size_t schema_version(Connection& connection) {
  return static_cast<std::size_t>(connection.integer("PRAGMA user_version").value_or(0));
}

}  // namespace

void check_database(Connection& connection, const Path& file) {
  const bool empty = connection.integer("SELECT count(*) FROM sqlite_schema") == 0;
  if (!empty && connection.integer("PRAGMA application_id") != application_id) {
    throw unavailable(fmt::format("{} is not a Tutti database", file.string()));
  }
  sql::require_known_schema(schema_version(connection), file.string());
  if (std::filesystem::file_size(file) > largest_fully_checked) return;
  const std::string verdict = connection.text("PRAGMA quick_check(1)").value_or("");
  if (verdict != "ok") throw damaged(file, split(verdict, "\n").back());
}

void migrate(Connection& connection) {
  const std::size_t latest = sql::latest_schema_version();
  if (schema_version(connection) == latest) return;
  connection.execute("BEGIN IMMEDIATE");
  for (std::size_t applied = schema_version(connection); applied < latest; ++applied) {
    connection.run_script(sql::migration_from(applied, "sqlite"));
  }
  connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    application_id, latest));
}

}  // namespace tutti::sqlite
