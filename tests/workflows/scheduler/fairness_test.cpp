#include "tests/support/catch.hpp"
#include "tests/workflows/scheduler/rig.hpp"

using namespace std::chrono_literals;
using namespace tutti;
using namespace tutti::testing;

namespace {

TaskGraph side_by_side(const std::string& prefix, int count) {
  TaskGraph graph;
  for (int number = 0; number < count; ++number) {
    graph.push_back(operation(prefix + std::to_string(number)));
  }
  return graph;
}

}  // namespace

TEST_CASE_METHOD(Rig, "the manager, an execution and a plugin each have a limit") {
  options.concurrency = 6;
  options.plugin_concurrency.set("other", 1);
  submit("a", {side_by_side("a", 9)}, {.concurrency = 2});
  submit("b", {side_by_side("b", 9)}, {}, {"p", "other.run"});
  submit("c", {side_by_side("c", 9)});
  settle();
  CHECK(running_nodes() == Strings{"a0", "a1", "b0", "c0", "c1", "c2"});
}

TEST_CASE_METHOD(Rig, "a small deployment gets the next free slot from a huge one") {
  options.concurrency = GENERATE(1, 4);
  submit("huge", {side_by_side("huge", 500)});
  settle();
  submit("small", {{operation("small")}});
  finish("huge0");
  CHECK(running.contains("small"));
}

TEST_CASE_METHOD(Rig, "the longest path goes first") {
  submit("d", {{operation("leaf"), operation("root"), operation("top", {1})}}, {.concurrency = 1});
  settle();
  CHECK(running_nodes() == Strings{"root"});
}

TEST_CASE_METHOD(Rig, "a chain costs one commit an operation") {
  const Task mark{
      .kind = Task::Kind::set_state, .instance = "a_1", .name = "started", .after = {0}};
  submit("d", {{operation("a"), mark, operation("b", {1}), operation("c", {2})}});
  settle();
  const int before = faults.commits;
  finish("a");
  finish("b");
  CHECK(running_nodes() == Strings{"c"});
  CHECK(faults.commits == before + 2);
}

TEST_CASE_METHOD(Rig, "10,000 operations that wait to retry hold no worker and need no step") {
  options.concurrency = 10'000;
  submit("d", {side_by_side("n", 10'000)}, {.concurrency = 10'000});
  settle();
  for (const std::string& node : running_nodes()) report(node, Outcome::retry("later", 1h));
  settle();
  CHECK(started.size() == 10'000);
  CHECK(running.empty());
  CHECK(next_timer == now + 1h);
}
