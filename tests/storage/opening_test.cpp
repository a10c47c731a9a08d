#include <sqlite3.h>

#include "core/text.hpp"
#include "storage/scheduler_role.hpp"
#include "storage/store.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seeded_store.hpp"

using namespace tutti;
using namespace tutti::testing;
namespace fs = std::filesystem;

namespace {

struct ClosedStore {
  ClosedStore() {
    Store store = Store::open(folder.path());
    Plan plan = topology_of({"db"}).plan();
    plan.input_values.set("password", "plain-input");
    const DeploymentRecord shop = deploy(store, "shop", {plan, topology_of({"db"}).instances()});
    store.instances.edit(shop.key, "db_1", {.runtime_properties = Map{{"key", "plain-property"}}});
    ExecutionRecord execution = execution_on(shop);
    execution.parameters.set("token", "plain-parameter");
    store.executions.submit(execution, WhenBusy::refuse, "plain-memo");
    store.secrets.put({.name = "s", .ownership = admins(), .value = "plain-secret"}, false);
  }

  void run_sql(const char* statement) const {
    sqlite3* handle = nullptr;
    REQUIRE(sqlite3_open(file.c_str(), &handle) == SQLITE_OK);
    CHECK(sqlite3_exec(handle, statement, nullptr, nullptr, nullptr) == SQLITE_OK);
    sqlite3_close(handle);
  }

  void check_refused_untouched(const std::string& cause, const std::string& key = {}) const {
    const std::string before = read_file(file);
    CHECK_THROWS_WITH(Store::open(folder.path(), key), mentions(cause));
    CHECK((read_file(file) == before));
  }

  TemporaryFolder folder;
  Path file = folder.path() / "tutti.db";
};

}  // namespace

TEST_CASE_METHOD(ClosedStore, "what may hold a secret is not in the file in the clear") {
  CHECK_FALSE(contains(read_file(file), "plain-"));
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  const Store store = Store::open(folder.path());
  const Key shop = store.deployments.get(tenant, "shop").key;
  CHECK(store.deployments.outline(shop).input_values.at("password") == Value("plain-input"));
  CHECK(store.instances.runtime_properties(shop, "db_1").at("key") == Value("plain-property"));
  CHECK(store.secrets.get(tenant, "s").value == "plain-secret");
}

TEST_CASE_METHOD(ClosedStore, "a newer database is refused") {
  run_sql("PRAGMA user_version = 999");
  check_refused_untouched("newer Tutti: its schema is version 999");
}

TEST_CASE_METHOD(ClosedStore, "another program's database is refused") {
  run_sql("PRAGMA application_id = 0");
  check_refused_untouched("is not a Tutti database");
}

TEST_CASE_METHOD(ClosedStore, "a damaged database is refused") {
  std::string bytes = read_file(file);
  SECTION("in its header") {
    bytes.replace(0, 64, 64, 'x');
  }
  SECTION("in the middle") {
    bytes.replace(bytes.size() / 2 / 4096 * 4096, 8192, 8192, 'x');
  }
  SECTION("by being cut short") {
    bytes.resize(bytes.size() / 2);
  }
  SECTION("by being emptied") {
    bytes.clear();
  }
  write_file(file, bytes);
  check_refused_untouched("is damaged");
}

TEST_CASE_METHOD(ClosedStore, "a store is not opened without its own key") {
  check_refused_untouched("TUTTI_SECRET_KEY is not the one", Cipher::new_key());
  check_refused_untouched("64 hexadecimal digits", "abc");

  const std::string key{trim(read_file(folder.path() / "secret.key"))};
  fs::remove(folder.path() / "secret.key");
  check_refused_untouched("its key is missing");
  CHECK(Store::open(folder.path(), key).secrets.get(tenant, "s").value == "plain-secret");
}

TEST_CASE("a log cut anywhere leaves whole transactions, and the earliest ones") {
  const TemporaryFolder live;
  Store::open(live.path()).secrets.put({.name = "first", .ownership = admins()}, false);
  Store store = Store::open(live.path());
  const Strings ids{"a", "b", "c"};
  for (const std::string& id : ids) deploy(store, id, topology_of({"x", "y"}));
  const std::string log = read_file(live.path() / "tutti.db-wal");

  std::int64_t most_seen = 0;
  for (std::size_t size = 0; size < log.size() + 5'001; size += 5'001) {
    const TemporaryFolder copy;
    for (const char* name : {"tutti.db", "secret.key"}) fs::copy(live.path() / name, copy.path());
    write_file(copy.path() / "tutti.db-wal", log.substr(0, size));

    const Store recovered = Store::open(copy.path());
    const std::int64_t deployments = recovered.deployments.list(tenant, {}).total;
    REQUIRE(deployments >= most_seen);
    REQUIRE(recovered.instances.list(tenant, {}).total == 2 * deployments);
    most_seen = deployments;
  }
  CHECK(most_seen == 3);
}

TEST_CASE("a new store takes nothing from a deleted one's log, or from one that was half made") {
  const TemporaryFolder live;
  Store store = Store::open(live.path());
  deploy(store, "shop", topology_of({"db"}));
  const TemporaryFolder emptied;
  fs::copy(live.path() / "tutti.db-wal", emptied.path());
  write_file(emptied.path() / "tutti.db.new", "half");
  CHECK(Store::open(emptied.path()).deployments.list(tenant, {}).total == 0);
}

TEST_CASE("a second scheduler is told who holds the folder") {
  const TemporaryFolder folder;
  CHECK_FALSE(SchedulerRole::ring(folder.path()));
  {
    const SchedulerRole role{folder.path(), "tutti serve"};
    CHECK_THROWS_WITH(SchedulerRole(folder.path(), "other"),
                      mentions("tutti serve (process " + std::to_string(getpid()) + ")"));
    CHECK(SchedulerRole::ring(folder.path()));
    role.wait_for_ring();
  }
  CHECK_FALSE(SchedulerRole::ring(folder.path()));
  CHECK_NOTHROW(SchedulerRole(folder.path(), "other"));
}
