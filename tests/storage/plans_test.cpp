#include "storage/plans.hpp"

#include <limits>

#include "engine/model/plan_codec.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seeded_store.hpp"

using namespace tutti;
using namespace tutti::testing;

namespace {

struct Stored {
  std::string outline;
  Strings nodes;
};

Plans::Shared plan_holding(Value property) {
  Plan plan = topology_of({"web", "db"}).plan();
  plan.nodes.at("db").properties.set("it", std::move(property));
  return std::make_shared<const Plan>(std::move(plan));
}

struct Shelf {
  Stored store(const Plans::Shared& plan) {
    Strings nodes;
    std::string outline =
        plans.encode(plan, [&](std::string_view json) { nodes.emplace_back(json); });
    return {std::move(outline), std::move(nodes)};
  }

  Plans::Shared load(const Stored& stored) {
    return plans.decode(stored.outline, [&](const Plans::NodeSink& take) {
      ++decodings;
      for (const std::string& json : stored.nodes) take(json);
    });
  }

  Cipher cipher{Cipher::new_key()};
  Plans plans{cipher};
  int decodings = 0;
};

}  // namespace

TEST_CASE_METHOD(Shelf, "plans with equal outlines are told apart without decoding") {
  const Stored first = store(plan_holding(1));
  const Stored second = store(plan_holding(2));
  CHECK(load(first)->nodes.at("db").properties.at("it") == Value{1});
  CHECK(load(second)->nodes.at("db").properties.at("it") == Value{2});
  CHECK(decodings == 0);
}

TEST_CASE_METHOD(Shelf, "a plan makes way for newer ones, unless it is still in use") {
  const Stored unused = store(plan_holding("unused"));
  const Plans::Shared held = plan_holding("held");
  const Stored in_use = store(held);
  const Stored large = store(plan_holding(std::string(1 << 20, 'x')));

  CHECK(load(large)->nodes.size() == 2);
  CHECK(load(in_use) == held);
  CHECK(decodings == 0);
  CHECK(encode(*load(unused)) == encode(*plan_holding("unused")));
  CHECK(load(unused)->nodes.keys() == Strings{"web", "db"});
  CHECK(decodings == 1);
}

TEST_CASE_METHOD(Shelf, "dropping the recent plans spares those in use") {
  const Plans::Shared held = plan_holding("held");
  const Stored in_use = store(held);
  const Stored unused = store(plan_holding("unused"));
  plans.drop_recent();
  CHECK(load(in_use) == held);
  CHECK(load(unused)->nodes.size() == 2);
  CHECK(decodings == 1);
}

TEST_CASE_METHOD(Shelf, "what JSON cannot hold reads the same before a restart as after") {
  const Stored infinite = store(plan_holding(std::numeric_limits<double>::infinity()));
  CHECK(load(infinite)->nodes.at("db").properties.at("it") == Value{"inf"});
  const Stored broken = store(plan_holding("\xFF"));
  CHECK(load(broken)->nodes.at("db").properties.at("it") == Value{"\uFFFD"});
}

TEST_CASE("a plan that another process has changed is read afresh") {
  const TemporaryFolder folder;
  Store ours = Store::open(folder.path());
  Store theirs = Store::open(folder.path());
  const DeploymentRecord shop = deploy(ours, "shop", topology_of({"db"}));

  const Key update = theirs.executions.submit(execution_on(shop), WhenBusy::refuse).key;
  const JournalEntry entry{
      .lease = theirs.journal.claim({update}, "them", current_time()).at(0).lease,
      .change = TopologyChange{.plan = *plan_holding(3)}};
  theirs.journal.commit({&entry});
  CHECK(ours.deployments.topology(shop.key).plan().nodes.at("db").properties.at("it") == Value{3});
}
