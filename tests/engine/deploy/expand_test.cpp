#include "engine/deploy/expand.hpp"

#include "tests/engine/plans.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

Strings ids(const Topology& topology, std::string_view node) {
  Strings found;
  for (const Instance* instance : topology.instances_of(node)) found.push_back(instance->id);
  return found;
}

Strings targets(const Topology& topology, const std::string& source) {
  Strings found;
  for (const Link& link : topology.at(source).links) found.push_back(link.target);
  return found;
}

Topology moved(const Topology& current, const Plan& plan, const RemovalHints& hints = {}) {
  return {plan, reexpand(plan, current, hints, counter(100))};
}

Topology scaled(const Topology& current, const std::string& name, int count,
                const RemovalHints& hints = {}) {
  Plan plan = current.plan();
  (plan.nodes.contains(name) ? plan.nodes.at(name).count : plan.scaling_groups.at(name).count)
      .current = count;
  return moved(current, plan, hints);
}

}  // namespace

TEST_CASE("counts are per container, and the outermost host is the host") {
  const Topology topology =
      deployed(PlanBuilder{}.host("vm", 2).host("box").in("vm").node("app", 2).in("box").plan);
  CHECK(ids(topology, "app") == Strings{"app_5", "app_6", "app_7", "app_8"});
  CHECK(targets(topology, "app_7") == Strings{"box_4"});
  CHECK(topology.at("app_7").host == "vm_2");
  CHECK(topology.at("app_7").index == 3);
}

TEST_CASE("both of two relationships to one target are kept") {
  const Topology topology =
      deployed(PlanBuilder{}.host("vm", 2).node("app").to("vm").in("vm").plan);
  CHECK(topology.at("app_4").links == std::vector<Link>{{0, "vm_1"}, {0, "vm_2"}, {1, "vm_2"}});
}

TEST_CASE("links stay inside the innermost scaling group that both ends share") {
  PlanBuilder builder;
  builder.node("db").node("cache").node("app").to("cache").to("db");
  const Topology topology =
      deployed(builder.group("pair", 2, {"app", "cache"}).group("site", 2, {"pair", "db"}).plan);
  const std::string app = ids(topology, "app").at(2);
  CHECK(targets(topology, app) == Strings{ids(topology, "cache").at(2), ids(topology, "db").at(1)});
  CHECK(topology.at(app).scaling_groups ==
        std::vector<GroupInstance>{{"pair", "pair_7"}, {"site", "site_2"}});
}

TEST_CASE("what cannot be deployed is refused by name") {
  const auto refusal = [](const PlanBuilder& builder) {
    return rejection_of([&] { (void)expand(builder.plan); });
  };
  CHECK_THAT(refusal(PlanBuilder{}.node("a").node("b").to("a", "all_to_onr")).what(),
             mentions("did you mean 'all_to_one'"));
  CHECK_THAT(
      refusal(PlanBuilder{}.node("a").node("b").to("a", "all_to_one").group("g", 1, {"a", "b"}))
          .what(),
      mentions("both are in scaling group 'g'"));
  CHECK_THAT(
      refusal(PlanBuilder{}.node("a").node("b").in("a").node("c").group("g", 1, {"b", "c"})).what(),
      mentions("not all in the same container"));
  CHECK_THAT(refusal(PlanBuilder{}.node("a", -1)).what(), mentions("'a' cannot have -1 instances"));
  CHECK_THAT(refusal(PlanBuilder{}.node("a", 4).node("b", std::int64_t{1} << 62).in("a")).what(),
             mentions("limit of 250000 instances"));
  CHECK_THAT(refusal(PlanBuilder{}.node("a", 100'000).node("b", 100'000).to("a")).what(),
             mentions("limit of 2000000 links"));
}

TEST_CASE("ids are unique even when the suffixes repeat") {
  const Plan plan = PlanBuilder{}.node("web", 3).plan;
  const Topology topology{
      plan, expand(plan, [calls = 0]() mutable { return std::to_string(calls++ / 2); })};
  CHECK(ids(topology, "web") == Strings{"web_0", "web_1", "web_2"});
  CHECK(reexpand(PlanBuilder{}.node("web", 4).plan, topology, {}, counter()).back().id == "web_3");
}

TEST_CASE("scaling keeps the choice of an all_to_one target, and spares it") {
  Topology topology = deployed(PlanBuilder{}.node("db").node("web").to("db", "all_to_one").plan);
  topology = scaled(scaled(topology, "db", 3), "db", 2, {.remove_first = {"db_1"}});
  CHECK(targets(topology, "web_2") == Strings{"db_101"});

  std::vector<Instance> instances = topology.instances();
  instances.back().links = {{0, "db_102"}};
  topology = scaled({topology.plan(), instances}, "web", 2);
  CHECK(targets(topology, "web_101") == Strings{"db_102"});
  CHECK(ids(scaled(topology, "db", 1), "db") == Strings{"db_102"});
}

TEST_CASE("hints choose what a scale-in removes") {
  const Topology three = deployed(
      PlanBuilder{}.host("vm").node("app").in("vm").node("db").group("unit", 3, {"vm"}).plan);
  const Strings apps = ids(three, "app");
  const auto survivors = [&](int count, const RemovalHints& hints) {
    return ids(scaled(three, "unit", count, hints), "app");
  };
  CHECK(survivors(2, {}) == Strings{apps[0], apps[1]});
  CHECK(survivors(2, {.remove_first = {apps[0]}}) == Strings{apps[1], apps[2]});
  CHECK(survivors(1, {.keep = {ids(three, "vm")[2]}}) == Strings{apps[2]});

  CHECK_THROWS_WITH(survivors(2, {.keep = {"x"}}), mentions("has no instance 'x'"));
  CHECK_THROWS_WITH(survivors(2, {{apps[0]}, {apps[0]}}), mentions("both included and excluded"));
  CHECK_THROWS_WITH(survivors(2, {{apps[0]}, {ids(three, "vm")[0]}}), mentions("holds both"));
  CHECK_THROWS_WITH(survivors(1, {.keep = apps}), mentions("than the 1 that will remain"));
  CHECK_THROWS_WITH(survivors(2, {.remove_first = ids(three, "db")}),
                    mentions("not part of what is being scaled"));
}

TEST_CASE("an update replaces an instance only if its container changed") {
  const Topology before = deployed(
      PlanBuilder{}.host("a").host("b").node("stays").in("a").to("b").node("moves").in("a").plan);
  PlanBuilder builder;
  builder.host("b").host("a").node("stays").to("b").in("a").node("moves").in("b").group("g", 2,
                                                                                        {"a"});
  const Topology after = moved(before, builder.plan);
  CHECK(ids(after, "a").at(0) == "a_1");
  CHECK(after.at("stays_3").links == std::vector<Link>{{0, "b_2"}, {1, "a_1"}});
  CHECK(after.find("moves_4") == nullptr);
  CHECK(after.instances_of("moves").at(0)->index == 2);
  CHECK(ids(moved(after, before.plan()), "stays") == Strings{"stays_3"});
}

}  // namespace tutti::testing
