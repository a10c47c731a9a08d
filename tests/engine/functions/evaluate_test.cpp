#include "engine/functions/evaluate.hpp"

#include <fmt/format.h>

#include "engine/deploy/bind.hpp"
#include "tests/engine/functions/running.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {

TEST_CASE("functions that need no instance") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"concat: [a, 1, 1.0, true, null, [1, a], {k: v}]", R"("a11.0TrueNone[1, 'a']{'k': 'v'}")"},
      {"concat: []", "''"},
      {"merge: [{a: {x: 1}, b: 1}, {a: {y: 2}}]", "{a: {y: 2}, b: 1}"},
      {"string_find: [déjà vu, vu]", "5"},
      {"string_find: [abc, x]", "-1"},
      {"string_replace: [a-b-c, '-', +]", "a+b+c"},
      {"string_replace: [a-b-c, '-', +, 1]", "a+b-c"},
      {"string_replace: [a-b-c, '-', +, 0]", "a-b-c"},
      {"string_replace: [éa, '', .]", ".é.a."},
      {"string_split: ['a--b--', '--']", "[a, b, '']"},
      {"string_split: [a-b-c, '-', -1]", "c"},
      {"string_upper: {string_lower: ÉCOLE}", "ÉCOLE"},
      {"string_lower: ÉCOLE", "école"},
      {"string_upper: {get_secret: word}", "HUNTER2"},
      {"get_secret: [account, keys, 0]", "k0"},
      {"get_label: zone", "[a, b]"},
      {"get_label: [zone, '1']", "b"},
      {"get_capability: [base, net, cidr]", "10/8"},
      {"get_environment_capability: size", "1"},
      {"get_group_capability: [all, size]", "[1, 2]"},
      {"get_group_capability: [all, 'deployment_id:size']", "{base: 1, edge: 2}"},
      {"get_group_capability: [all, [size, net]]", "[[1, {cidr: 10/8}], [2, null]]"},
      {"get_sys: [deployment, owner]", "deployment/owner"},
      {"[{get_consumers: ids}, {get_consumers: names}, {get_consumers: count}]",
       "[[shop], [The shop], 1]"},
      {"{concat: [a], other: 1}", "{concat: [a], other: 1}"},
      {"{type: string, concat: [a]}", "a"},
  }));
  CAPTURE(expression);
  CHECK(Running{}(expression) == yaml(expected));
}

TEST_CASE("a failed call names the function and the cause") {
  const auto [expression, message] = GENERATE(table<std::string, std::string>({
      {"concat: [{get_secret: none}]", "get_secret: secret 'none' was not found"},
      {"get_secret: [word, a]",
       "get_secret: secret 'word' is not JSON, so no key can be read from it"},
      {"get_secret: [account, keys, 2]",
       "get_secret: secret account.keys has 2 items, so there is no index 2"},
      {"get_label: none", "get_label: the deployment has no label 'none'"},
      {"string_split: [a, '']", "string_split: the separator is empty"},
      {"merge: [{get_secret: word}]", "merge: argument 1 must be a map, not a string"},
      {"get_attribute: [SELF, ip]",
       "get_attribute: SELF can be used only in a node's own properties and operations"},
  }));
  CHECK_THROWS_WITH(Running{}(expression), message);
}

TEST_CASE("an attribute is the runtime property, a built-in, the node's property or null") {
  Running run{PlanBuilder{}.node("web", 2, "{port: 80, me: {get_attribute: [SELF, ip]}}").plan};
  const std::string second = run.id("web", 1);
  run.environment.properties[second] = yaml_map("{ip: 10.0.0.2, port: null, disks: [{size: 5}]}");
  const auto attribute = [&](std::string_view path) {
    return run(fmt::format("get_attribute: [SELF, {}]", path), {.self = second});
  };
  CHECK(attribute("disks, 0, size") == Value{5});
  CHECK(attribute("port") == Value{80});
  CHECK(attribute("me") == Value{"10.0.0.2"});
  CHECK(attribute("node_instance_id") == Value{second});
  CHECK(attribute("node_instance_index") == Value{2});
  CHECK(attribute("disks, 7").is_null());
  CHECK(run("get_attributes_list: [web, me]") == yaml("[null, 10.0.0.2]"));
  CHECK(run("get_attributes_dict: [web, port, [disks, 0, size]]")[second] ==
        yaml("{port: 80, disks.0.size: 5}"));
}

TEST_CASE("a node with several instances is resolved from where the caller stands") {
  PlanBuilder builder;
  builder.host("vm").node("ip").node("app").in("vm").node("module").in("app").node("db", 3);
  Running run{
      builder.node("proxy").to("db", "all_to_one").to("app").group("unit", 2, {"vm", "ip"}).plan};
  const auto seen = [&](std::string_view node, const Scope& scope) {
    return run(fmt::format("get_attribute: [{}, node_instance_id]", node), scope).as_string();
  };
  CHECK(seen("db", {.self = run.id("proxy")}) == run.id("db"));
  CHECK(seen("ip", {.self = run.id("module", 1)}) == run.id("ip", 1));
  CHECK(seen("vm", {.self = run.id("module", 1)}) == run.id("vm", 1));
  CHECK(seen("ip", {.source = run.id("proxy"), .target = run.id("app", 1)}) == run.id("ip", 1));
  CHECK(seen("TARGET", {.source = run.id("proxy"), .target = run.id("app", 1)}) ==
        run.id("app", 1));
  CHECK_THROWS_WITH(seen("app", {.self = run.id("proxy")}), mentions("node 'app' has 2 instances"));

  const Map outputs = evaluate_outputs({{"bad", {yaml("get_attribute: [db, ip]")}}, {"good", {1}}},
                                       run.topology, run.environment);
  CHECK(outputs.at("bad").as_string().starts_with("<ERROR: get_attribute: node 'db' has 3"));
  CHECK(outputs.at("good") == Value{1});
}

TEST_CASE("data that looks like a call is never run") {
  Running run{PlanBuilder{}.node("web", 1, "{copy: {get_attribute: [SELF, planted]}}").plan};
  const Value planted = yaml("{get_secret: word}");
  run.environment.properties[run.id("web")].set("planted", planted);
  CHECK(run("get_attribute: [web, planted]") == planted);
  CHECK(run("get_property: [web, copy]") == planted);
  CHECK(run("get_property: [web, copy, get_secret]") == Value{"word"});
  CHECK(run("merge: [{get_attribute: [web, planted]}]") == planted);
  CHECK(run("get_secret: [account, keys, 1]") == planted);
  CHECK(run("concat: [{get_attribute: [web, planted]}]") == Value{"{'get_secret': 'word'}"});
  CHECK_THROWS_WITH(run("get_secret: {get_attribute: [web, planted]}"), mentions("not a map"));
}

TEST_CASE("inputs called like a function are evaluated one by one") {
  Running run;
  CHECK(evaluate_each(yaml_map("merge: [{get_secret: word}]"), run.topology, {}, run.environment) ==
        yaml_map("merge: [hunter2]"));
}

TEST_CASE("both stages of evaluation together give what run time alone does") {
  PlanBuilder builder;
  builder.input("login").node("db", 1, R"({
      address: {concat: [{get_attribute: [SELF, ip]}, ':', {get_property: [SELF, ports, -1]}]},
      ports: [1, 5432], state: {get_attribute: [SELF, state]}})");
  builder.node("web", 1, R"({all: [
      {get_property: [db, address]}, {get_property: [db, state, up]}, {get_input: [login, 0]},
      {string_split: [{get_property: [db, address]}, ':', 1]}, {concat: [[{get_secret: word}]]}]})");
  const Map inputs = yaml_map("login: {get_secret: [account, keys]}");
  Running run{
      bind_inputs(builder.plan, inputs, {.runtime_only_evaluation = GENERATE(false, true)})};
  run.environment.properties[run.id("db")] = yaml_map("{ip: db.local, state: {up: true}}");
  run.environment.properties[run.id("web")] = yaml_map("{ip: web.local}");
  CHECK(run("get_property: [web, all]") ==
        yaml(R"(['db.local:5432', true, k0, '5432', "['hunter2']"])"));
}

TEST_CASE("attributes that fall back on each other are a cycle") {
  Running run{
      PlanBuilder{}.node("a", 1, "{x: {get_attribute: [a, y]}, y: {get_attribute: [a, x]}}").plan};
  CHECK_THROWS_WITH(run("get_attribute: [a, y]"), "a value depends on itself: a.x -> a.y -> a.x");
}

TEST_CASE("deployments whose capabilities refer to each other stop at the depth limit") {
  struct Mirror : FakeEnvironment {
    Topology topology{{}, {}};
    Value call = yaml("get_capability: [other, c]");
    Value capability(const std::string&, const std::string&) override {
      return evaluate(call, topology, {}, *this);
    }
  } mirror;
  CHECK_THROWS_WITH(mirror.capability("", ""), mentions("nest more than 400 levels"));
}

TEST_CASE("a result that would be huge is refused before it is made") {
  Running run;
  const std::string wide(100'000, 'x');
  CHECK_THROWS_WITH(run(fmt::format("string_replace: [{0}, x, {0}]", wide)),
                    mentions("limit of 64 MiB"));
}

}  // namespace tutti::testing
