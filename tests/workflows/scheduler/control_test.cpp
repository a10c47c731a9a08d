#include "tests/support/catch.hpp"
#include "tests/workflows/scheduler/rig.hpp"

using namespace std::chrono_literals;
using namespace tutti;
using namespace tutti::testing;
using Status = ExecutionStatus;

namespace {

const TaskGraph two_in_a_row{operation("first"), operation("second", {0})};

}  // namespace

TEST_CASE_METHOD(Rig, "a cancel takes effect at once during a retry wait") {
  const Key key = submit("d", {two_in_a_row});
  finish("first", Outcome::retry("later", 1h));
  cancel(key, CancelMode::cancel);
  CHECK(execution(key).status == Status::cancelled);
  CHECK_FALSE(next_timer);

  resume(key);
  CHECK(running.at("first").retry_number == 0);
}

TEST_CASE_METHOD(Rig, "what a cancel leaves running carries on, and is not repeated") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  cancel(key, GENERATE(CancelMode::cancel, CancelMode::force));
  CHECK(execution(key).status == Status::cancelled);
  CHECK_FALSE(running.at("first").stop.stop_requested());

  SECTION("when it ends before the resume") {
    finish("first");
    CHECK(running.empty());
    resume(key);
  }
  SECTION("when it ends after the resume") {
    resume(key);
    finish("first");
  }
  finish("second");
  CHECK(execution(key).status == Status::terminated);
  CHECK(started == Strings{"first", "second"});
}

TEST_CASE_METHOD(Rig, "a force-resume interrupts and repeats what a cancel left running") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  cancel(key, CancelMode::cancel);
  resume(key, true);
  REQUIRE(running.at("first").stop.stop_requested());
  finish("first", Outcome::failed("stopped"));
  CHECK(started == Strings{"first", "first"});
}

TEST_CASE_METHOD(Rig, "a kill ends when the operations have") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  if (GENERATE(false, true)) cancel(key, CancelMode::cancel);
  cancel(key, CancelMode::kill);
  REQUIRE(running.at("first").stop.stop_requested());
  CHECK(execution(key).status == Status::kill_cancelling);

  SECTION("as they should") {
    finish("first", Outcome::failed("stopped"));
  }
  SECTION("or the scheduler has died") {
    restart();
    settle();
  }
  CHECK(execution(key).status == Status::cancelled);
  CHECK(progress(key).at("first").state == TaskState::pending);
  CHECK(running.empty());
}

TEST_CASE_METHOD(Rig, "a kill does not wait for ever on an executor that ignores it") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  cancel(key, CancelMode::kill);
  pass(1min);
  CHECK(execution(key).status == Status::cancelled);
}

TEST_CASE_METHOD(Rig, "the next execution does not overtake what a cancel left running") {
  const Key cancelled = submit("d", {two_in_a_row});
  settle();
  const Key next = submit("d", {{operation("second")}});
  cancel(cancelled, CancelMode::cancel);
  CHECK(running_nodes() == Strings{"first"});
  pass(5s);
  REQUIRE(running.at("first").stop.stop_requested());
  finish("first", Outcome::failed("stopped"));
  finish("second");
  CHECK(execution(next).status == Status::terminated);
}

TEST_CASE_METHOD(Rig, "a resume repeats only what failed") {
  const Key key = submit("d", {{operation("good"), operation("bad"), operation("last", {0, 1})}});
  finish("good");
  finish("bad", Outcome::fatal("no"));
  REQUIRE(execution(key).status == Status::failed);

  resume(key);
  CHECK(execution(key).error.empty());
  finish("bad");
  finish("last");
  CHECK(execution(key).status == Status::terminated);
  CHECK(started == Strings{"good", "bad", "bad", "last"});
}

TEST_CASE_METHOD(Rig, "a shutdown records what ends in the grace period, and leaves the rest") {
  const Key key = submit("d", {{operation("quick"), operation("slow"), operation("next", {0})}});
  settle();
  scheduler->wind_down(now + 30s);
  finish("quick");
  pass(30s);
  CHECK_FALSE(scheduler->has_wound_down(now));
  REQUIRE(running.at("slow").stop.stop_requested());
  finish("slow", Outcome::failed("stopped"));
  CHECK(scheduler->has_wound_down(now));
  CHECK(execution(key).status == Status::started);

  restart();
  settle();
  CHECK(running_nodes() == Strings{"next", "slow"});
}

TEST_CASE_METHOD(Rig, "with the disk full nothing starts, and work goes on when there is room") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  faults.disk_full = true;
  finish("first");
  pass(1min);
  CHECK(running.empty());

  faults.disk_full = false;
  pass(1s);
  finish("second");
  CHECK(execution(key).status == Status::terminated);
  CHECK(started == Strings{"first", "second"});
}

TEST_CASE_METHOD(Rig, "progress that can never be stored fails that execution alone") {
  const Key poisoned = submit("a", {two_in_a_row});
  const Key healthy = submit("b", {{operation("other")}});
  settle();
  report("first", {}, {{"first_1", Strings(max_json_depth + 1, "deeper"), 1}});
  finish("other");

  CHECK(execution(healthy).status == Status::terminated);
  CHECK_THAT(execution(poisoned).error, mentions("nested too deeply"));
  CHECK(running.empty());
}

TEST_CASE_METHOD(Rig, "deleting a deployment stops what a cancel left running") {
  const Key key = submit("d", {two_in_a_row});
  settle();
  cancel(key, CancelMode::cancel);
  store.deployments.remove(store.deployments.get(tenant, "d"), true);
  scheduler->attend(key);
  settle();
  CHECK(running.at("first").stop.stop_requested());
  finish("first");
  CHECK(running.empty());
}

TEST_CASE_METHOD(Rig, "a command runs only the execution that it was told of") {
  const Key mine = submit("a", {{operation("mine")}});
  submit("b", {{operation("theirs")}});
  options.run_all = false;
  restart();
  scheduler->attend(mine);
  settle();
  CHECK(running_nodes() == Strings{"mine"});
}

TEST_CASE_METHOD(Rig, "waiting for the store does not use up an operation's timeout") {
  submit("d", {two_in_a_row}, {}, {.task = "fake.run", .timeout = 5});
  settle();
  faults.disk_full = true;
  finish("first");
  pass(1min);
  faults.disk_full = false;
  pass(1s);
  CHECK_FALSE(running.at("second").stop.stop_requested());
}

TEST_CASE_METHOD(Rig, "a secret is masked in an execution that never reads it") {
  store.secrets.put({.name = "password", .ownership = admins(), .value = "hunter2"}, false);
  submit("d", {two_in_a_row});
  settle();
  CHECK(running.at("first").stage->masker->mask("<out> hunter2") == "<out> ****");
}
