// The scheduler with its real threads, clock and operation context.

#include "workflows/scheduler/service.hpp"

#include <atomic>
#include <barrier>
#include <latch>
#include <semaphore>
#include <thread>

#include "core/text.hpp"
#include "storage/scheduler_role.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_store.hpp"
#include "tests/workflows/scheduler/rig.hpp"

using namespace std::chrono_literals;
using namespace tutti;
using namespace tutti::testing;

namespace {

struct Service {
  void start(Executor executor, const TaskGraph& graph) {
    registry.add({.name = "fake", .executors = {{"fake.run", std::move(executor)}}});
    service.emplace(
        folder.path(), "a test", store, registry,
        SchedulerOptions{
            .find_workflow = [graph](std::string_view) { return workflow_of({graph}); },
            .blueprint_folder = [this](const auto&,
                                       const std::string& id) { return folder.path() / id; },
            .on_end = [this](Key) { ended.release(); }});
    service->start();
  }

  Key submit(const DeploymentRecord& deployment, bool dry_run = false) {
    ExecutionRecord execution = execution_on(deployment, {.task_retries = 0});
    execution.dry_run = dry_run;
    const Key key = store.executions.submit(execution, WhenBusy::refuse).key;
    service->attend(key);
    return key;
  }

  ExecutionRecord run(const DeploymentRecord& deployment, bool dry_run = false) {
    const Key key = submit(deployment, dry_run);
    REQUIRE(ended.try_acquire_for(60s));
    return store.executions.get(key);
  }

  [[nodiscard]] std::string all_messages() const {
    Strings messages;
    for (const EventRecord& record : store.history.events(tenant, {}).items) {
      messages.push_back(record.event.message);
    }
    return join(messages, "\n");
  }

  TemporaryFolder folder;
  ScratchPlace place{folder.path()};
  Store store = place.open_store();
  Registry registry;
  std::counting_semaphore<> ended{0};
  std::optional<SchedulerService> service;
};

}  // namespace

TEST_CASE_METHOD(Service, "twenty branches that finish together start their join once") {
  TaskGraph graph;
  Task join = operation("join");
  for (TaskId branch = 0; branch < 20; ++branch) {
    graph.push_back(operation("branch"));
    join.after.push_back(branch);
  }
  graph.push_back(join);

  std::barrier together{20};
  std::atomic<int> branches = 0;
  std::vector<int> branches_before_join;
  start(
      [&](OperationContext& context) {
        if (context.instance().id() == "join_1") {
          branches_before_join.push_back(branches.exchange(0));
        } else {
          ++branches;
          together.arrive_and_wait();
        }
        return Outcome::done();
      },
      graph);
  const DeploymentRecord deployment = deploy(store, "d", topology_of({"branch", "join"}));
  for (int round = 0; round < 200; ++round) REQUIRE(run(deployment).error.empty());
  CHECK(branches_before_join == std::vector(200, 20));
}

TEST_CASE_METHOD(Service, "parallel operations on one instance both keep their properties") {
  const bool with_checkpoint = GENERATE(true, false);
  std::latch both_have_read{2};
  start(
      [&](OperationContext& context) {
        const bool was_empty = context.instance().runtime_properties().empty();
        both_have_read.arrive_and_wait();
        context.instance().change_runtime_property({"by", context.operation().idempotency_key},
                                                   was_empty);
        if (with_checkpoint) context.checkpoint();
        return Outcome::done();
      },
      {operation("db"), operation("db")});
  const DeploymentRecord deployment = deploy(store, "d", topology_of({"db"}));
  const std::string id = run(deployment).id;
  CHECK(store.instances.runtime_properties(deployment.key, "db_1").at("by") ==
        Value(Map{{id + "-1-0", true}, {id + "-1-1", true}}));
}

TEST_CASE_METHOD(Service, "a secret reaches the executor, and no event or error") {
  store.secrets.put({.name = "key", .ownership = admins(), .value = "line-one\nline-two"}, false);
  start(
      [](OperationContext& context) -> Outcome {
        const std::string& key = context.inputs().at("key").as_string();
        context.log(LogLevel::info, "<out> " + split(key, "\n").at(1));
        context.send_event(to_json(key));
        throw std::runtime_error{"refused " + key};
      },
      {operation("db")});
  const Operation uses_secret{"p", "fake.run", {{"key", Map{{"get_secret", "key"}}}}};
  CHECK_THAT(run(deploy(store, "d", topology_of({"db"}, uses_secret))).error,
             mentions("refused ****\n****"));
  CHECK_THAT(all_messages(), mentions("<out> ****") && !mentions("line-"));
}

TEST_CASE_METHOD(Service, "a resource is found in the blueprint, and never outside it") {
  std::filesystem::create_directory(folder.path() / "things");
  write_file(folder.path() / "things/note", "hello");
  start(
      [](OperationContext& context) {
        context.log(LogLevel::info, read_file(context.resource("note")));
        return Outcome::done(read_file(context.resource("../secret.key")));
      },
      {operation("db")});
  CHECK_THAT(run(deploy(store, "d", topology_of({"db"}))).error,
             mentions("'../secret.key' lies outside blueprint 'things'"));
  CHECK_THAT(all_messages(), mentions("hello"));
}

TEST_CASE_METHOD(Service, "a named lock admits one operation at a time") {
  int count = 0;
  start(
      [&](OperationContext& context) {
        const auto held = context.lock("gateway");
        const int seen = count;
        std::this_thread::sleep_for(1ms);
        count = seen + 1;
        return Outcome::done();
      },
      TaskGraph(20, operation("db")));
  run(deploy(store, "d", topology_of({"db"})));
  CHECK(count == 20);
}

TEST_CASE_METHOD(Service, "a dry run walks the graph, and runs and changes nothing") {
  start([](OperationContext&) { return Outcome::fatal("it ran"); },
        {operation("db"), {.kind = Task::Kind::set_state, .instance = "db_1", .name = "started"}});
  const DeploymentRecord deployment = deploy(store, "d", topology_of({"db"}));
  CHECK(run(deployment, true).status == ExecutionStatus::terminated);
  CHECK_THAT(all_messages(), mentions("Task succeeded 'fake.run' -> dry run"));
  CHECK(store.instances.count_by_state(deployment.key).keys() == Strings{"uninitialized"});
}

TEST_CASE_METHOD(Service, "a kill from another process reaches the running operation") {
  std::binary_semaphore began{0};
  start(
      [&](OperationContext& context) {
        began.release();
        while (!context.stop_token().stop_requested()) std::this_thread::sleep_for(1ms);
        return Outcome::failed("stopped");
      },
      {operation("db")});
  const Key key = submit(deploy(store, "d", topology_of({"db"})));
  REQUIRE(began.try_acquire_for(60s));

  place.open_store().executions.cancel(key, CancelMode::kill, current_time());
  CHECK(SchedulerRole::ring(folder.path()));
  REQUIRE(ended.try_acquire_for(60s));
  CHECK(store.executions.get(key).status == ExecutionStatus::cancelled);
}
