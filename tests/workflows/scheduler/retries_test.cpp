#include "core/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/workflows/scheduler/rig.hpp"

using namespace std::chrono_literals;
using namespace tutti;
using namespace tutti::testing;
using Status = ExecutionStatus;

TEST_CASE_METHOD(Rig, "a failure is retried on time, then names node, operation and attempt") {
  const Key key = submit("d", {{operation("db"), operation("app", {0})}},
                         {.task_retries = 1, .task_retry_interval = 10s});
  finish("db", Outcome::failed("no space"));
  pass(9'999ms);
  CHECK(running.empty());
  pass(1ms);
  CHECK(running.at("db").retry_number == 1);
  finish("db", Outcome::failed("still no space"));

  CHECK(execution(key).status == Status::failed);
  CHECK(execution(key).error == "node 'db' (db_1): op failed on attempt 2 of 2: still no space");
  CHECK(started == Strings{"db", "db"});
}

TEST_CASE_METHOD(Rig, "a restart keeps a retry's deadline and count, and does not spend one") {
  const Key key = submit("d", {{operation("waits"), operation("runs")}});
  finish("waits", Outcome::retry("soon", 60s));
  pass(20s);
  restart();
  settle();

  CHECK(running.at("runs").retry_number == 0);
  CHECK(next_timer == now + 40s);
  pass(40s);
  CHECK(running.at("waits").retry_number == 1);
  CHECK(std::ranges::count_if(events(key), [](const EventRecord& record) {
          return contains(record.event.message, "Task interrupted");
        }) == 1);
}

TEST_CASE_METHOD(Rig, "pending spends no retries, and gives up when its patience is out") {
  const Key key = submit("d", {{operation("vm")}}, {.task_retries = 0});
  for (int poll = 0; poll < 4; ++poll) {
    CHECK(execution(key).status != Status::failed);
    finish("vm", Outcome::pending("BUILD", 10s, 30s));
    pass(10s);
  }
  CHECK_THAT(execution(key).error, mentions("attempt 1 of 1: gave up after waiting 30 s: BUILD"));
  CHECK(events(key).size() == 5);  // Polling with nothing new to say adds no events.
}

TEST_CASE_METHOD(Rig, "a timeout stops the attempt, and is retried only if recoverable") {
  const bool recoverable = GENERATE(true, false);
  const Key key = submit("d", {{operation("slow")}}, {.task_retry_interval = 0s},
                         {.task = "fake.run", .timeout = 5, .timeout_recoverable = recoverable});
  pass(4s);
  CHECK_FALSE(running.at("slow").stop.stop_requested());
  pass(1s);
  CHECK(running.at("slow").stop.stop_requested());
  finish("slow", Outcome::failed("ended by SIGTERM"));

  CHECK(running.contains("slow") == recoverable);
  CHECK(contains(execution(key).error, "timed out after 5 s") == !recoverable);
}

TEST_CASE_METHOD(Rig, "one branch fails while another retries for ever: the execution fails") {
  const Key key = submit("d", {{operation("bad"), operation("stubborn"), operation("slow")}},
                         {.task_retries = -1, .task_retry_interval = 7s, .wait_after_fail = 60s});
  finish("bad", Outcome::fatal("no"));
  for (int second = 0; second < 60; ++second) {
    CHECK(execution(key).status == Status::started);
    if (running.contains("stubborn")) finish("stubborn", Outcome::retry("again"));
    if (second == 30) restart();
    pass(1s);
  }
  REQUIRE(running.at("slow").stop.stop_requested());
  finish("slow", Outcome::failed("stopped"));

  CHECK(execution(key).status == Status::failed);
  CHECK(execution(key).error == "node 'bad' (bad_1): op failed on attempt 1: no");
  for (const auto& [node, task] : progress(key)) CHECK(task.state != TaskState::started);
}

TEST_CASE_METHOD(Rig, "wait_after_fail ends a stage whose failure the workflow answers") {
  const TaskGraph work{operation("bad"), operation("stubborn"), operation("slow")};
  const TaskGraph answer{operation("undo")};
  const Key key = submit("d", {work, answer},
                         {.task_retries = -1, .task_retry_interval = 7s, .wait_after_fail = 60s});
  workflows.set("d", [&](const WorkflowState& state) -> Step {
    if (state.previous == nullptr) return {.graph = work, .handles_failure = true};
    if (state.memo.is_null()) return {.graph = answer, .memo = state.previous->error};
    return {.error = state.memo.as_string()};
  });
  finish("bad", Outcome::fatal("no"));
  finish("stubborn", Outcome::retry("again", 61s));
  pass(59s);
  CHECK_FALSE(running.at("slow").stop.stop_requested());
  pass(5s);
  REQUIRE(running_nodes() == Strings{"slow"});
  REQUIRE(running.at("slow").stop.stop_requested());

  SECTION("the answer runs once the operations have stopped") {
    finish("slow", Outcome::failed("stopped"));
    REQUIRE(running_nodes() == Strings{"undo"});
    CHECK_FALSE(running.at("undo").stop.stop_requested());
    finish("undo");
  }
  SECTION("or after a crash") {
    restart();
    settle();
    REQUIRE(running_nodes() == Strings{"undo"});
    finish("undo");
  }
  SECTION("but never beside one that does not stop") {
    pass(1min);
    CHECK(running_nodes() == Strings{"slow"});
  }
  CHECK(execution(key).status == Status::failed);
  CHECK(execution(key).error == "node 'bad' (bad_1): op failed on attempt 1: no");
}

TEST_CASE_METHOD(Rig, "a tolerated failure skips what is guarded by it, and nothing else") {
  TaskGraph graph{operation("check"), operation("guarded", {0}), operation("next", {1})};
  graph[0].retry_errors = false;
  graph[0].tolerance = Task::Tolerance::errors;
  graph[1].only_if_succeeded = 0;
  const Key key = submit("d", {graph});
  finish("check", Outcome::failed("unwell"));
  finish("next");

  CHECK(execution(key).status == Status::terminated);
  CHECK(execution(key).finished_operations == 3);
  CHECK(started == Strings{"check", "next"});
}

TEST_CASE_METHOD(Rig, "a graph that needs a missing executor is refused before any of it runs") {
  const Key key = submit("d", {{operation("vm")}}, {}, {"cloud", "cloud.create"});
  settle();
  CHECK_THAT(execution(key).error,
             mentions("no executor serves 'cloud.cloud.create', which node 'vm'"));
  CHECK(started.empty());
}
