#include "workflows/scheduler/membership.hpp"

#include <future>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_store.hpp"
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
