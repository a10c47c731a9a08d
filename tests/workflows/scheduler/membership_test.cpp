#include "workflows/scheduler/membership.hpp"

#include <future>

#include "storage/fence.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_store.hpp"
#include "tests/support/seeded_store.hpp"
#include "workflows/scheduler/named_locks.hpp"

using namespace tutti;
using namespace std::chrono_literals;

namespace {

struct Member {
  explicit Member(const testing::ScratchPlace& place) : store{place.open_store()} {
    locks.share_with(membership);
  }

  TemporaryFolder folder;
  Store store;
  SchedulerOptions options{.lease = 1h};
  Membership membership{*store.cluster(), folder.path(), options, [](Key) {}};
  NamedLocks locks;
};

}  // namespace

// Hidden, because it needs TEST_POSTGRES.
TEST_CASE("a named lock is one manager's at a time, until it lets go or is gone", "[.cluster]") {
  const testing::ScratchPlace place{{}};
  Member first{place};
  Member second{place};
  std::shared_ptr<void> held = first.locks.acquire("gateway", {});
  CHECK(second.locks.acquire("another", {}) != nullptr);
  auto waiting =
      std::async(std::launch::async, [&] { return second.locks.acquire("gateway", {}); });
  CHECK(waiting.wait_for(200ms) == std::future_status::timeout);

  held = nullptr;
  held = waiting.get();
  CHECK_FALSE(first.store.cluster()->try_lock("gateway"));
  first.store.cluster()->dismiss(second.store.cluster()->id());
  CHECK(first.store.cluster()->try_lock("gateway"));
}

TEST_CASE("an operation writes nothing under a lease that another has taken over", "[.cluster]") {
  const testing::ScratchPlace place{{}};
  Store store = place.open_store();
  testing::deploy(store, "d", testing::topology_of({"db"}));
  const Key execution = store.executions.list(testing::tenant, {}).items.at(0).key;
  const auto write_under = [&](std::int64_t epoch) {
    const LeaseScope scope{{execution, epoch}};
    store.secrets.put({.name = "s", .ownership = testing::admins()}, false);
  };
  CHECK_THROWS_WITH(write_under(7), "this operation's execution was deleted, or taken over");
  CHECK_NOTHROW(write_under(0));
}
