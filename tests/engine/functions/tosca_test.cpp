#include "engine/model/tosca.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/model/plan_codec.hpp"
#include "tests/engine/functions/running.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

using Catch::Matchers::Contains;

/// With `$name` for a call's name.
std::string spelt(std::string_view text) {
  return replace_all(replace_all(text, "$value", "{$value: []}"), "{$", "{tosca.");
}

/// From the stored form.
Plan plan_of(std::string_view text, const Map& inputs = {}) {
  Plan plan = decode_plan(yaml(spelt(text)));
  for (auto& [name, node] : plan.nodes) node.name = name;
  complete_tosca_plan(plan);
  return bind_inputs(std::move(plan), inputs);
}

std::string fault(std::string_view value, std::string_view schema,
                  const std::string& dialect = "tosca_2_0") {
  const Plan plan = decode_plan(yaml(spelt(fmt::format(R"(
    dialect: {}
    inputs: {{x: {{schema: {}}}}}
    value_types:
      Mass: {{base: {{type: scalar, entry: [{{type: integer}}]}}, units: {{g: 1, kg: 1000}}}}
      Port: {{base: {{type: integer, validations: [{{$in_range: [$value, [1, 65535]]}}]}}}}
      Peer: {{fields: {{port: {{schema: {{type: Port}}}}, next: {{required: false, schema: {{type: Peer}}}}}}}}
      Loop: {{fields: {{a: &again {{default: {{}}, schema: {{type: Loop}}}}, b: *again}}}}
  )",
                                                       dialect, schema))));
  Value given = yaml(value);
  const Problems problems = check_schema(given, plan.inputs.at("x").schema.value(), plan, "x");
  return problems.empty() ? "" : problems.front().message;
}

Strings targets_of(const Topology& topology, std::string_view node) {
  Strings all;
  for (const Instance* instance : topology.instances_of(node)) {
    Strings indexes;
    for (const Link& link : instance->links) {
      const Instance& target = topology.at(link.target);
      indexes.push_back(fmt::format("{}{}", target.node, target.index - 1));
    }
    all.push_back(join(indexes, "+"));
  }
  return all;
}

constexpr std::string_view shop = R"(
  dialect: tosca_2_0
  inputs: {names: {default: [a, b, c]}}
  nodes:
    vm:
      type_hierarchy: [tosca.nodes.Compute]
      attributes: {private_address: 10.0.0.1}
      capabilities: {host: {properties: {cpus: 4}}}
    db:
      properties: {port: 5432, address: {$get_attribute: [SELF, socket]}}
      attributes: {socket: null}
      capabilities: {sql: {properties: {slots: 5}, attributes: {ip_address: null}}}
      artifacts: {dump: {file: files/dump.sql}}
      relationships: [{name: host, type_hierarchy: [HostedOn], target: vm, capability: host, count: 1}]
    web:
      count: {current: 2}
      properties: {name: {$get_input: [names, {$node_index: []}]}}
      declarations: {name: {schema: {type: string}}}
      relationships:
        - {name: store, target: db, capability: sql, count: 1, allocation: {slots: 2},
           template_name: wire, properties: {pool: {$get_property: [SELF, TARGET, port]}}}
)";

}  // namespace

TEST_CASE("TOSCA's pure functions") {
  Running run{Plan{.dialect = "tosca_2_0"}};
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"{$concat: [a, 1, true, null]}", "a1true"},
      {"{$concat: [[1], [2, 3]]}", "[1, 2, 3]"},
      {"{$join: [[a, 1], '-']}", "a-1"},
      {"{$token: ['a::b é c', ': é', 2]}", "c"},
      {"{$length: [héé]}", "3"},
      {"{$union: [[1, {a: 1, b: 2}], [{b: 2, a: 1}, 3]]}", "[1, {a: 1, b: 2}, 3]"},
      {"{$intersection: [[1, 2, 2, 3], [3, 2]]}", "[2, 3]"},
      {"{$sum: [1, 2, 0.5]}", "3.5"},
      {"{$sum: [1 GiB, 512 MiB]}", "1536 MiB"},
      {"{$product: [2 s, 1.5]}", "3 s"},
      {"{$quotient: [7, 2]}", "3.5"},
      {"{$remainder: [7, 2]}", "1"},
      {"[{$round: [3.5]}, {$round: [3.53]}, {$floor: [-0.5]}, {$ceil: [0.1]}]", "[3, 4, -1, 1]"},
      {"{$equal: [0.1 GHz, 100 MHz]}", "true"},
      {"{$equal: ['1.0', 1.0.0]}", "false"},
      {"{$greater_than: [1.10.0, 1.9.0]}", "true"},
      {"{$less_than: [1.0.0.beta, 1.0.0]}", "true"},
      {"{$equal: ['2024-01-01T02:00:00+02:00', '2024-01-01T00:00:00Z']}", "true"},
      {"[{$matches: [abc, 'b|x']}, {$matches: [abc, '^b']}, {$pattern: [abc, 'a|b']}]",
       "[true, false, false]"},
      {"[{$contains: [[1, 2, 3], [2, 3]]}, {$has_prefix: [abc, bc]}, {$has_suffix: [abc, bc]}]",
       "[true, false, true]"},
      {"[{$has_entry: [{a: 1}, 1]}, {$has_all_keys: [{a: 1}, [a, b]]}, {$has_any_key: [{a: 1}, [a, "
       "b]]}]",
       "[true, false, true]"},
      {"{$xor: [{$and: [true, false]}, {$or: [false, {$not: [false]}]}]}", "true"},
  }));
  CAPTURE(expression);
  CHECK(run(spelt(expression)) == yaml("[" + expected + "]").as_list().front());
}

TEST_CASE("TOSCA's functions refuse what they cannot compute, and data is no call") {
  Running run;
  CHECK_THROWS_WITH(run(spelt("{$quotient: [1, 0]}")), "quotient: division by zero");
  CHECK_THROWS_WITH(run(spelt("{$sum: [9223372036854775807, 1]}")), Contains("too large"));
  CHECK_THROWS_WITH(run(spelt("{$sum: [1 GB, 1 s]}")), Contains("scalars of one type"));
  CHECK_THROWS_WITH(run(spelt("{$token: [a, ':', 1]}")), Contains("no index 1"));
  CHECK(run("{$and: [1, 2]}") == yaml("{$and: [1, 2]}"));
  const Value data = yaml("{merge: [a, b]}");
  CHECK(evaluate(tosca_literal(data), run.topology, {}, run.environment) == data);
}

TEST_CASE("values are held against TOSCA's types") {
  const std::string v1 = "tosca_simple_yaml_1_3";
  CHECK(fault("2 kg", "{type: Mass, validations: [{$greater_than: [$value, 1999 g]}]}").empty());
  CHECK(fault("1.5 kg", "{type: Mass}") == "x must be of type integer, but is a number");
  CHECK(fault("2 KG", "{type: Mass}") == "x must be a number and a unit of Mass");
  CHECK(fault("10gib", "{type: scalar-unit.size}", v1).empty());
  CHECK(fault("1.5", "{type: version}") == "x is not a valid version");
  CHECK(fault("1.5", "{type: version, validations: [{$less_than: [$value, 1.10.0]}]}", v1).empty());
  CHECK(fault("'2023-02-29'", "{type: timestamp}") == "x is not a valid timestamp");
  CHECK(fault("{port: 1, next: {port: 0}}", "{type: Peer}") ==
        "x, at next.port, must be in the range [1, 65535], but is 0");
  CHECK(fault("{}", "{type: Peer}") == "x lacks the required field 'port'");
  CHECK(fault("{'1': a, two: b}", "{type: map, key: [{type: integer}]}") ==
        "x, at two, must be of type integer, but is a string");
  CHECK(fault("hunter2", "{type: string, validations: [{$less_than: [{$length: [$value]}, 3]}]}") ==
        "x must have a length below 3");
  CHECK(fault("aGk=", "{type: bytes, validations: [{$equal: [{$length: [$value]}, 2]}]}").empty());
  CHECK_THAT(fault("{}", "{type: Loop}"), Contains("nests more than 100 deep"));
}

TEST_CASE("TOSCA paths of both generations") {
  Running run{plan_of(shop)};
  run.environment.properties[run.id("db")] = yaml_map("{socket: /run/db}");
  const Scope web{.self = run.id("web", 1)};
  const auto at = [&](std::string_view path, const Scope& scope) {
    return run(spelt(fmt::format("{{$get_attribute: [{}]}}", path)), scope);
  };
  CHECK(at("SELF, name", web) == Value{"b"});
  CHECK(at("web, ALL, name", {}) == yaml("[a, b]"));
  CHECK(at("web, 0, name", web) == Value{"a"});
  CHECK(at("SELF, RELATIONSHIP, store, 0, TARGET, address", web) == Value{"/run/db"});
  CHECK(at("SELF, RELATIONSHIP, store, CAPABILITY, ip_address", web) == Value{"10.0.0.1"});
  CHECK(at("SELF, RELATIONSHIP, store, 1, pool", web).is_null());
  CHECK(at("db, CAPABILITY, sql, RELATIONSHIP, ALL, SOURCE, name", {}) == yaml("[a, b]"));
  CHECK(at("wire, pool", {}) == Value{5432});
  CHECK(at("SELF, store, slots", web) == Value{5});
  CHECK(at("SELF, store, port", web) == Value{5432});
  CHECK(at("HOST, host, cpus", {.self = run.id("db")}) == Value{4});
  CHECK(at("SELF, state", web) == Value{"initial"});
  CHECK(at("SELF, pool", {.source = web.self, .target = run.id("db"), .relationship = 0}) ==
        Value{5432});
  CHECK(run(spelt("{$available_allocation: [db, CAPABILITY, sql, slots]}")) == Value{1});
  CHECK(run(spelt("{$get_artifact: [db, dump]}")) == Value{"dump.sql"});
  CHECK(run(spelt("{$get_nodes_of_type: [Compute]}")) == yaml("[vm]"));
  CHECK_THROWS_WITH(run(spelt("{$get_property: [db, prot]}")), Contains("did you mean 'port'?"));
  CHECK(run.topology.at(run.id("db")).host == run.id("vm"));
}

TEST_CASE("what differs by index is checked when instances are made") {
  Plan plan = plan_of(shop, yaml_map("{names: [a]}"));
  CHECK_THROWS_WITH(deployed(plan), Contains("at index 1") && Contains("no index 1"));
  plan = plan_of(shop);
  plan.nodes.at("web").count.current = 3;
  CHECK_THROWS_WITH(deployed(plan), Contains("at index 2") && Contains("room for its allocation"));
}

TEST_CASE("counted relationships spread over their targets, and keep them when scaled") {
  Plan plan = plan_of(R"(
    dialect: tosca_2_0
    nodes:
      r: {count: {current: 3}}
      pair: {count: {current: 2}, relationships: [{name: u, target: r, count: 2}]}
      same: {count: {current: 2}, relationships: [{name: u, target: r, count: 1, target_index: {$node_index: []}}]}
      all: {relationships: [{name: u, target: r, count: 9, optional: true}]})");
  const Topology before = deployed(plan);
  CHECK(targets_of(before, "pair") == Strings{"r0+r1", "r2+r0"});
  CHECK(targets_of(before, "same") == Strings{"r0", "r1"});
  plan.nodes.at("r").count.current = 4;
  plan.nodes.at("pair").count.current = 3;
  const Topology after{plan, reexpand(plan, before, {}, counter(100))};
  CHECK(targets_of(after, "pair") == Strings{"r0+r1", "r2+r0", "r3+r1"});
  CHECK(targets_of(after, "all") == Strings{"r0+r1+r2+r3"});
}

TEST_CASE("an open requirement goes to the first candidate that fits the inputs") {
  constexpr std::string_view text = R"(
    dialect: tosca_simple_yaml_1_3
    inputs: {memory: {schema: {type: scalar-unit.size}}}
    nodes:
      small: {type_hierarchy: [Compute], capabilities: {host: {properties: {memory: 1 GB}}}}
      large: {type_hierarchy: [Compute], capabilities: {host: {properties: {memory: 8 GB}}}}
      app:
        open_requirements:
          - wanted: a Compute
            candidates: [{node: small, capability: host}, {node: large, capability: host}]
            relationship:
              {name: host, type_hierarchy: [HostedOn], count: 1, filter: {$greater_or_equal:
                [{$get_property: [SELF, CAPABILITY, memory]}, {$get_input: [memory]}]}})";
  CHECK(plan_of(text, {{"memory", "900 MB"}}).nodes.at("app").host == "small");
  CHECK(plan_of(text, {{"memory", "1 GiB"}}).nodes.at("app").host == "large");
  const Rejection refused = rejection_of([&] { plan_of(text, {{"memory", "1 TB"}}); });
  CHECK_THAT(refused.what(), Contains("requirement 'host' of node 'app' needs a Compute"));
  CHECK_THROWS_WITH(plan_of(text, {{"memory", "lots"}}), Contains("a number and a unit"));
}

}  // namespace tutti::testing
