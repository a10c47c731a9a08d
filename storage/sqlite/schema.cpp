#include "storage/sqlite/schema.hpp"

#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/version.hpp"
#include "embedded/sqlite_migration_1.hpp"
#include "embedded/sqlite_migration_2.hpp"
#include "embedded/sqlite_migration_3.hpp"
#include "embedded/sqlite_migration_4.hpp"

namespace tutti::sqlite {
namespace {

/// A schema's version is the number of these that it has had. A released one is never edited.
constexpr std::array migrations{embedded::sqlite_migration_1, embedded::sqlite_migration_2,
                                embedded::sqlite_migration_3, embedded::sqlite_migration_4};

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
  if (const std::size_t found = schema_version(connection); found > migrations.size()) {
    throw unavailable(
        fmt::format("the database {} was written by a newer Tutti: its schema is version {}, and "
                    "Tutti {} reads up to version {}",
                    file.string(), found, version(), migrations.size()));
  }
  if (std::filesystem::file_size(file) > largest_fully_checked) return;
  const std::string verdict = connection.text("PRAGMA quick_check(1)").value_or("");
  if (verdict != "ok") throw damaged(file, split(verdict, "\n").back());
}

void migrate(Connection& connection) {
  if (schema_version(connection) == migrations.size()) return;
  connection.execute("BEGIN IMMEDIATE");
  for (std::size_t applied = schema_version(connection); applied < migrations.size(); ++applied) {
    connection.run_script(std::string{migrations.at(applied)()});
  }
  connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    application_id, migrations.size()));
}

}  // namespace tutti::sqlite
