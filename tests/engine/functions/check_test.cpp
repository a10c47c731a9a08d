#include "engine/functions/check.hpp"

#include "tests/engine/plans.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

Plan shop() {
  PlanBuilder builder;
  builder.input("port").input("spare").node("db", 1, "{config: {hosts: [a]}}");
  return builder.node("web", 1, "{port: {get_input: port}}").to("db").plan;
}

Problems check(std::string_view value, const Place& place = {Place::Kind::node, "web"}) {
  const Plan plan = shop();
  return CallChecker{plan, {"broken"}}.check(yaml(value), place);
}

}  // namespace

TEST_CASE("a faulty call gives one problem, at the argument that is wrong") {
  const auto [value, path, message,
              hint] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"a: [{get_input: prot}]", "[a, 0, get_input]", "unknown input 'prot'", "'port'"},
      {"concat: [x, {get_input: [prot, k]}]", "[concat, 1, get_input, 0]", "unknown input",
       "'port'"},
      {"get_attribute: [wbe, ip]", "[get_attribute, 0]", "unknown node 'wbe'", "'web'"},
      {"get_property: [SELF, prot]", "[get_property, 1]", "'web' has no property 'prot'", "'port'"},
      {"get_property: [db, config, host]", "[get_property, 2]", "'db.config' has no key",
       "'hosts'"},
      {"get_property: [db, config, hosts, 1]", "[get_property, 3]", "there is no index 1", ""},
      {"get_property: [TARGET, a]", "[get_property, 0]", "only in a relationship's", "SELF"},
      {"get_property: web", "[get_property]", "expected [NODE, PROPERTY, KEY...], not a string",
       ""},
      {"get_secret: [a]", "[get_secret]", "not a list of 1 item", ""},
      {"string_split: [a, b, c]", "[string_split, 2]", "argument 3 must be an integer", "INDEX"},
      {"get_sys: [deployment, ower]", "[get_sys, 1]", "'ower' is not one of", "'owner'"},
      {"get_consumers: id", "[get_consumers]", "'id' is not one of", "'ids'"},
      {"get_attributes_dict: [db, a.b, [a, b]]", "[get_attributes_dict, 2]", "asked for twice", ""},
  }));
  CAPTURE(value);
  const Problems problems = check(value);
  REQUIRE(problems.size() == 1);
  CHECK(Value{problems[0].path} == yaml(path));
  CHECK_THAT(problems[0].message, mentions(message));
  CHECK_THAT(problems[0].hint, mentions(hint));
  CHECK(problems[0].severity == Severity::error);
}

TEST_CASE("what cannot be known yet, or follows from another error, is not reported") {
  CHECK(check("get_property: [SELF, port, any, key]").empty());
  CHECK(check("get_property: [{get_input: port}, any]").empty());
  CHECK(check("get_property: [broken, any]").empty());
  CHECK(check("get_attribute: [db, any]").empty());
}

TEST_CASE("the place decides what a call may refer to") {
  const Place relationship{Place::Kind::relationship, "web", "db"};
  CHECK(check("[{get_property: [SOURCE, port]}, {get_property: [TARGET, config]}]", relationship)
            .empty());
  CHECK(
      check("[{get_property: [TARGET, port]}, {get_attribute: [SELF, ip]}]", relationship).size() ==
      2);
  CHECK(check("get_attribute: [SELF, ip]", {}).size() == 1);
  CHECK(check("concat: [{get_attribute: [db, ip]}]", {Place::Kind::label}).size() == 1);
  CHECK(check("get_attribute: [SELF, ip]", {Place::Kind::input}).empty());
  CHECK(check("get_input: none", {Place::Kind::input}).at(0).severity == Severity::warning);
}

TEST_CASE("concat and merge need the version that brought them") {
  const Plan plan{.dialect = "cloudify_dsl_1_2"};
  const Problems problems = CallChecker{plan}.check(yaml("[{concat: []}, {merge: []}]"), {});
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0].message, mentions("merge: this function needs cloudify_dsl_1_3"));
}

TEST_CASE("a cycle among properties is one warning, in order") {
  PlanBuilder builder;
  builder.node("a", 1, R"({lead: {get_property: [b, y]}, x: [{get_property: [b, y]}],
                           fine: {one: {get_property: [SELF, fine, two]}, two: 2}})");
  const Plan plan = builder.node("b", 1, "{y: {get_property: [a, x]}}").plan;
  CallChecker checker{plan};
  Strings messages;
  for (const auto& [node, definition] : plan.nodes) {
    for (const auto& [name, value] : definition.properties) {
      for (const Problem& problem : checker.check(value, {Place::Kind::property, node, "", name})) {
        CHECK(problem.severity == Severity::warning);
        messages.push_back(problem.message);
      }
    }
  }
  CHECK(messages == Strings{"get_property: a value depends on itself: a.x -> b.y -> a.x"});
}

TEST_CASE("an input is unused unless something names it, or could") {
  Plan plan = shop();
  CHECK(CallChecker{plan}.unused_inputs() == Strings{"spare"});
  plan.outputs.set("any", {yaml("get_input: {get_input: port}")});
  CHECK(CallChecker{plan}.unused_inputs().empty());
}

}  // namespace tutti::testing
