#include "storage/sqlite/schema.hpp"
#include "storage/store.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seeded_store.hpp"

using namespace tutti;
using namespace tutti::testing;

namespace {

/// Today's store, as a later release with more migrations will find it.
struct OlderStore {
  OlderStore() { Store::open(folder.path()).accounts.add_tenant("sales"); }

  void migrate_with(const Strings& later) const {
    Strings all = sql::migrations("sqlite");
    all.insert(all.end(), later.begin(), later.end());
    sqlite::Connection connection{file};
    sqlite::migrate(connection, file, all);
  }

  void check_as_today(const Path& database) const {
    sqlite::Connection connection{database};
    CHECK(sqlite::schema_version(connection) == today);
    CHECK(connection.texts("SELECT name FROM tenants ORDER BY 1") == Strings{tenant, "sales"});
  }

  const std::string rename = "UPDATE tenants SET name = 'trade' WHERE name = 'sales'";
  const std::size_t today = sql::migrations("sqlite").size();
  TemporaryFolder folder;
  Path file = folder.path() / "tutti.db";
};

}  // namespace

TEST_CASE_METHOD(OlderStore, "a migration is preceded by a backup") {
  migrate_with({rename, "CREATE TABLE later AS SELECT max(name) AS name FROM tenants"});
  sqlite::Connection migrated{file};
  CHECK(sqlite::schema_version(migrated) == today + 2);
  CHECK(migrated.text("SELECT name FROM later") == "trade");
  check_as_today(folder.path() / "backups" / ("schema-" + std::to_string(today) + ".db"));
}

TEST_CASE_METHOD(OlderStore, "without a backup there is no migration") {
  write_file(folder.path() / "backups", "in the way");
  CHECK_THROWS_WITH(migrate_with({rename}), mentions("backups"));
  check_as_today(file);
}

TEST_CASE_METHOD(OlderStore, "a migration that fails changes nothing, nor do those before it") {
  CHECK_THROWS_WITH(migrate_with({rename, "CREATE TABLE tenants (name)"}), mentions("exists"));
  check_as_today(file);
}
