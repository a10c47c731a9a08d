#include "storage/store.hpp"

#include <atomic>
#include <thread>

#include "core/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_store.hpp"
#include "tests/support/seeded_store.hpp"

using namespace tutti;
using namespace tutti::testing;
using enum ExecutionStatus;

namespace {

struct Shop {
  Key submit(WhenBusy when_busy = WhenBusy::refuse, std::optional<Key> parent = {}) {
    ExecutionRecord execution = execution_on(shop);
    execution.parent = parent;
    return store.executions.submit(execution, when_busy).key;
  }

  Lease claim(Key execution, const std::string& owner = "first") {
    return store.journal.claim({execution}, owner, current_time()).at(0).lease;
  }

  CommitResult commit(const JournalEntry& entry) { return store.journal.commit({&entry}); }

  CommitResult end(Key execution, ExecutionStatus status) {
    return commit({.lease = claim(execution), .end = {{status}}, .release = true});
  }

  [[nodiscard]] ExecutionStatus status_of(Key execution) const {
    return store.executions.get(execution).status;
  }

  [[nodiscard]] Strings nodes(const ListQuery& query) const {
    Strings names;
    for (const NodeRecord& record : store.instances.list_nodes(tenant, query).items) {
      names.push_back(record.node.name);
    }
    return names;
  }

  TemporaryFolder folder;
  ScratchPlace place{folder.path()};
  Store store = place.open_store();
  DeploymentRecord shop = deploy(store, "shop", topology_of({"web", "db", "100%", "it's"}));
};

}  // namespace

TEST_CASE_METHOD(Shop, "lists filter, search, sort and page") {
  CHECK(nodes({.filters = {{"id", {"db", "it's", "') OR 1=1 --"}}}}) == Strings{"db", "it's"});
  CHECK(nodes({.search = "%"}) == Strings{"100%"});
  CHECK(nodes({.search = "B"}) == Strings{"db", "web"});
  CHECK(nodes({.sort = {{"id", true}}, .offset = 1, .size = 2}) == Strings{"it's", "db"});
  for (const std::int64_t offset : {0, 3, 9}) {
    CHECK(store.instances.list(tenant, {.offset = offset, .size = 2}).total == 4);
  }
  CHECK(store.instances.list("another_tenant", {}).total == 0);
}

TEST_CASE_METHOD(Shop, "a bad list query names its fault") {
  CHECK_THROWS_WITH(nodes({.sort = {{"name; DROP TABLE nodes"}}}), mentions("the fields are id,"));
  CHECK_THROWS_WITH(store.instances.list(tenant, {.filters = {{"index", {"one"}}}}),
                    "'index' needs an integer, not 'one'");
}

TEST_CASE_METHOD(Shop, "a refused write leaves the rest of its group alone") {
  std::atomic<int> conflicts = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int thread = 0; thread < 8; ++thread) {
      threads.emplace_back([&] {
        for (int number = 0; number < 20; ++number) {
          try {
            deploy(store, std::to_string(number), topology_of({"only"}));
          } catch (const Error& error) {
            if (error.kind() == Error::Kind::conflict) ++conflicts;
          }
        }
      });
    }
  }
  CHECK(conflicts == 7 * 20);
  CHECK(store.instances.list(tenant, {.filters = {{"node_id", {"only"}}}}).total == 20);
}

TEST_CASE_METHOD(Shop, "a busy deployment names the execution in the way, or queues in order") {
  const Key first = submit();
  CHECK_THROWS_WITH(submit(), mentions(store.executions.get(first).id + " ('work') is pending"));
  const Key second = submit(WhenBusy::queue);
  const Key third = submit(WhenBusy::queue);
  const Key forced = submit(WhenBusy::run_alongside);

  CHECK(end(first, terminated).dequeued.empty());
  CHECK(end(forced, failed).dequeued == std::vector{second});
  CHECK(status_of(second) == pending);
  CHECK(status_of(third) == queued);
  CHECK_THROWS_WITH(store.executions.resume(forced, false), mentions("is busy"));
}

TEST_CASE_METHOD(Shop, "a cancel only ever gets stronger, and reaches children") {
  const Key parent = submit();
  const Key child = submit(WhenBusy::queue, parent);
  const Time now = current_time();
  CHECK(store.executions.cancel(parent, CancelMode::cancel, now) == std::vector{parent, child});
  CHECK(status_of(parent) == cancelling);
  CHECK(status_of(child) == cancelled);

  store.executions.cancel(parent, CancelMode::kill, now);
  CHECK_THROWS_WITH(store.executions.cancel(parent, CancelMode::force, now),
                    mentions("its status is 'kill_cancelling'"));
  CHECK_THROWS_WITH(store.executions.resume(parent, false), mentions("cannot resume"));
}

TEST_CASE_METHOD(Shop, "a scheduler that was replaced can write nothing") {
  const Key execution = submit();
  const Lease stale = claim(execution, "first");
  claim(execution, "second");

  CHECK(commit({.lease = stale, .states = {{"db_1", "started"}}}).lost == std::vector{execution});
  CHECK_THROWS_WITH(store.journal.save_properties(stale, {{"db_1", {"a"}, 1}}),
                    mentions("taken over"));
  CHECK(store.instances.count_by_state(shop.key).keys() == Strings{"uninitialized"});
}

TEST_CASE_METHOD(Shop, "a property change touches only its own path") {
  const Lease lease = claim(submit());
  store.journal.save_properties(lease, {{"db_1", {"peers", "a"}, 1}, {"db_1", {"old"}, 0}});
  commit({.lease = lease, .properties = {{"db_1", {"peers", "b"}, 2}, {"db_1", {"old"}}}});
  CHECK(to_json(store.instances.runtime_properties(shop.key, "db_1")) ==
        R"({"peers":{"a":1,"b":2}})");
  CHECK_THROWS_WITH(store.instances.edit(shop.key, "db_1", {.version = 2}),
                    mentions("its version is 3, not 2"));
}

TEST_CASE_METHOD(Shop, "a deployment goes whole, and only when nothing needs it") {
  const Key execution = submit();
  CHECK_THROWS_WITH(store.deployments.remove(shop, true), mentions("('work') is pending"));
  commit({.lease = claim(execution), .states = {{"db_1", "started"}}, .end = {{failed}}});
  CHECK_THROWS_WITH(store.deployments.remove(shop, false), mentions("instances 'db_1'"));
  CHECK_THROWS_WITH(store.blueprints.remove(store.blueprints.get(tenant, "things"), true),
                    mentions("still has deployments: 'shop'"));

  store.instances.edit(shop.key, "db_1", {.state = "deleted"});
  store.deployments.set_uses(deploy(store, "front", topology_of({})).key, "capability", {"shop"});
  CHECK_THROWS_WITH(store.deployments.remove(shop, false), mentions("used by 'front'"));

  store.deployments.remove(shop, true);
  CHECK(store.instances.list(tenant, {}).total == 0);
  CHECK(store.history.events(tenant, {.filters = {{"workflow_id", {"work"}}}}).total == 0);
  CHECK(deploy(store, "shop", topology_of({"web"})).key != shop.key);
}

TEST_CASE_METHOD(Shop, "a kill that crosses the end of a cancel is not lost") {
  const Key execution = submit();
  const Lease lease = claim(execution);
  const auto kill = [&] { store.executions.cancel(execution, CancelMode::kill, current_time()); };
  SECTION("just before it") {
    kill();
    commit({.lease = lease, .end = {{cancelled}}});
    CHECK(status_of(execution) == kill_cancelling);
  }
  SECTION("just before the last operation returns") {
    commit({.lease = lease, .end = {{cancelled}}});
    const Key next = submit(WhenBusy::run_alongside);
    kill();
    commit({.lease = lease, .release = true});
    CHECK(status_of(execution) == cancelled);
    CHECK(store.journal.unfinished() == std::vector{next});
  }
}

TEST_CASE_METHOD(Shop, "a cancel reaches past a child that has ended, and bars new ones") {
  const Key parent = submit();
  const Key child = submit(WhenBusy::run_alongside, parent);
  const Key grandchild = submit(WhenBusy::run_alongside, child);
  end(child, failed);
  store.executions.cancel(parent, CancelMode::kill, current_time());
  CHECK(status_of(grandchild) == kill_cancelling);
  CHECK_THROWS_WITH(submit(WhenBusy::queue, parent), mentions("is cancelled"));
}

TEST_CASE_METHOD(Shop, "an execution that another has overtaken resumes only by force") {
  const Key first = submit();
  end(first, failed);
  end(submit(), terminated);
  CHECK_NOTHROW(store.executions.resume(first, false));
  end(first, failed);

  commit({.lease = claim(submit()),
          .events = {{.type = "workflow_node_event"}},
          .end = {{terminated}}});
  CHECK_THROWS_WITH(store.executions.resume(first, false), mentions("has changed the deployment"));
  CHECK_NOTHROW(store.executions.resume(first, true));
}
