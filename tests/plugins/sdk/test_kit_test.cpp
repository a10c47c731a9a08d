#include "plugins/sdk/test_kit.hpp"

#include <thread>

#include "core/error.hpp"
#include "tests/support/catch.hpp"

namespace tutti {

TEST_CASE("only a checkpoint or an outcome stores runtime properties") {
  TestContext context;
  context.instance().set_runtime_properties({{"old", 1}});
  const Outcome outcome = context.run([&](OperationContext& operation) -> Outcome {
    operation.instance().change_runtime_property({"server", "id"}, "s-1");
    operation.checkpoint();
    operation.instance().change_runtime_property({"old"}, std::nullopt);
    CHECK(context.instance().stored_runtime_properties().contains("old"));
    throw std::runtime_error{"no quota"};
  });

  CHECK(outcome.kind == Outcome::Kind::failed);
  CHECK(outcome.message == "no quota");
  CHECK(context.operation().retry_number == 1);
  REQUIRE(context.checkpoints().size() == 1);
  CHECK(to_json(context.checkpoints()[0]) == R"({"old":1,"server":{"id":"s-1"}})");
  CHECK(to_json(context.instance().stored_runtime_properties()) == R"({"server":{"id":"s-1"}})");
}

TEST_CASE("a relationship's operation runs on the end whose side it is") {
  TestContext context;
  CHECK(context.source() == nullptr);
  context.set_relationship(context.add_instance("db"), "target");
  CHECK(context.source()->node().name == "node");
  CHECK(context.instance().node().name == "db");
}

TEST_CASE("what is hidden is masked in logs, events and the outcome") {
  TestContext context;
  const Outcome outcome = context.run([](OperationContext& operation) {
    operation.hide("hunter2");
    operation.log(LogLevel::info, "log hunter2");
    operation.send_event("event hunter2");
    return Outcome::fatal("cause hunter2");
  });
  CHECK(context.log_text() == "log ********\n");
  CHECK(context.events() == Strings{"event ********"});
  CHECK(outcome.message == "cause ********");
}

TEST_CASE("resources stay inside the blueprint") {
  TestContext context;
  context.add_resource("files/a.txt", "text");
  CHECK(read_file(context.resource("files/a.txt")) == "text");
  CHECK_THROWS_WITH(context.resource("../a.txt"), mentions("outside the blueprint"));
  CHECK_THROWS_WITH(context.resource("b.txt"), mentions("'b.txt' was not found"));
}

TEST_CASE("taking a lock twice is an error and no deadlock") {
  TestContext context;
  std::shared_ptr<void> held = context.lock("router");
  CHECK_THROWS_WITH(context.lock("router"), mentions("which it holds"));
  held.reset();
  CHECK(context.lock("router") != nullptr);
}

TEST_CASE("a stop reaches the running attempt and not the next") {
  TestContext context;
  const std::jthread stopper{[&] {
    if (context.wait_for_log("waiting")) context.request_stop();
  }};
  const Outcome outcome = context.run([](OperationContext& operation) {
    operation.log(LogLevel::info, "waiting");
    while (!operation.stop_token().stop_requested()) std::this_thread::sleep_for(Duration{1});
    return Outcome::failed("stopped");
  });
  CHECK(outcome.message == "stopped");
  CHECK_FALSE(context.stop_token().stop_requested());
}

}  // namespace tutti
