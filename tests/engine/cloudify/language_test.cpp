#include <string>

#include "tests/engine/workspace.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using testing::Workspace;

const std::string base = "imports: [cloudify/types/types.yaml]\n";

TEST_CASE("values of a data type merge field by field, and others are replaced") {
  const Plan plan = Workspace{}.plan(R"(
data_types:
  limits: {properties: {a: {default: data}, b: {default: data}, c: {default: data}, d: {default: data}}}
node_types:
  parent: {properties: {typed: {type: limits, default: {b: parent, c: parent}}, free: {default: {x: 1}}}}
  child: {derived_from: parent, properties: {typed: {type: limits, default: {c: child}}, spare: {required: false}}}
node_templates:
  n: {type: child, properties: {typed: {d: node}, free: {y: 2}}})");
  CHECK(Value{plan.nodes.at("n").properties} == parse_json(R"({"free": {"y": 2},
      "typed": {"a": "data", "b": "parent", "c": "child", "d": "node"}})"));
}

TEST_CASE("a resource that is or may be external needs no required property") {
  const std::string head = R"(
inputs: {external: {}}
node_types: {t: {properties: {use_external_resource: {default: false}, image: {}}}}
node_templates: {n: {type: t, properties: {use_external_resource: )";
  const Workspace space;
  CHECK(space.parse(head + "true}}}").plan);
  CHECK(space.parse(head + "{get_input: external}}}}").plan);
  CHECK(space.problems(head + "false}}}") ==
        Strings{"main.yaml:5: the required property 'image' has no value"});
}

TEST_CASE("a template's operation is laid over its type's") {
  const Plan plan = Workspace{}.plan(R"(
plugins: {p: {executor: central_deployment_agent, install: false}}
node_types:
  t:
    interfaces:
      i:
        kept: &operation {implementation: p.task, max_retries: 3, inputs: {a: {default: 1}, b: {type: dict, default: {}}}}
        overlaid: *operation
        replaced: *operation
        removed: *operation
      j: {kept: {}}
node_templates:
  n: {type: t, interfaces: {i: {overlaid: {inputs: {a: 2}, timeout: 5}, replaced: p.other, removed: {}}}})");
  const Node& node = plan.nodes.at("n");
  const Map marked{{"type", "dict"}};
  const std::string central = "central_deployment_agent";
  CHECK(node.operations.keys() == Strings{"i.kept", "i.overlaid", "i.replaced"});
  CHECK(node.operations.at("i.kept") ==
        Operation{"p", "task", {{"a", 1}, {"b", marked}}, central, 3});
  CHECK(node.operations.at("i.overlaid") ==
        Operation{"p", "task", {{"a", 2}, {"b", marked}}, central, 3, {}, 5});
  CHECK(node.operations.at("i.replaced") == Operation{"p", "other", {}, central});
  CHECK(node.short_operation_names.keys() == Strings{"overlaid", "replaced"});
}

TEST_CASE("an implementation is a file, a URL, a script written in place or a plugin's task") {
  const Workspace space;
  space.write("script.sh", "");
  const Operations operations = space
                                    .plan(base + R"(
node_templates:
  n:
    type: cloudify.nodes.Compute
    interfaces: {i: {file: script.sh, url: 'https://host/a.sh', text: "a\nb", task: 'script.tasks:run'}})")
                                    .nodes.at("n")
                                    .operations;
  CHECK(operations.at("i.file") ==
        Operation{"script", "script_runner.tasks.run", {{"script_path", "script.sh"}}, "auto"});
  CHECK(operations.at("i.url").inputs.at("script_path") == "https://host/a.sh");
  CHECK(operations.at("i.text").inputs.at("script_source") == "a\nb");
  CHECK(operations.at("i.task").task == "tasks:run");
}

TEST_CASE("hosts are inherited through containment, and two relationships may share a target") {
  const Plan plan = Workspace{}.plan(base + R"(
node_templates:
  module: {type: cloudify.nodes.Root, relationships: [{type: cloudify.relationships.contained_in, target: app}]}
  app:
    type: cloudify.nodes.Root
    relationships:
      - {type: cloudify.relationships.contained_in, target: vm}
      - {type: cloudify.relationships.connected_to, target: vm}
  vm: {type: cloudify.nodes.Compute, instances: {deploy: 2}}
  client: {type: cloudify.nodes.Root, relationships: [{type: cloudify.relationships.connected_to, target: vm}]})");
  CHECK(plan.nodes.at("module").host == "vm");
  CHECK_FALSE(plan.nodes.at("client").host);
  CHECK(plan.nodes.at("app").relationships.size() == 2);
  CHECK(plan.nodes.at("vm").count.current == 2);
}

TEST_CASE("a scaling group leaves out what another of its members contains") {
  const std::string nodes = base + R"(
node_templates:
  vm: {type: cloudify.nodes.Compute}
  ip: {type: cloudify.nodes.Root}
  app: &inside {type: cloudify.nodes.Root, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  cache: *inside
policies: {p: {type: cloudify.policies.scaling, targets: [outer, inner], properties: {default_instances: 2}}}
groups: )";
  const Workspace space;
  const Plan plan =
      space.plan(nodes + "{outer: {members: [vm, ip, app, inner]}, inner: {members: [cache]}}");
  CHECK(plan.groups.at("outer").members == Strings{"app", "inner", "ip", "vm"});
  CHECK(plan.scaling_groups.at("outer").members == Strings{"ip", "vm"});
  CHECK(plan.scaling_groups.at("inner").members == Strings{"cache"});
  CHECK(plan.scaling_groups.at("inner").count.current == 2);
  CHECK_THROWS_WITH(space.plan(nodes + "{outer: {members: [inner]}, inner: {members: [outer]}}"),
                    mentions("groups form a cycle: outer -> inner -> outer"));
  CHECK_THROWS_WITH(space.plan(nodes + "{outer: {members: [vm]}, inner: {members: [vm]}}"),
                    mentions("only one scaling group"));
}

TEST_CASE("empty sections, dates and text of any language are fine") {
  const Plan plan = Workspace{}.plan(R"(
imports:
inputs:
description: Café
node_types:
  empty:
  t:
    properties:
      since:
node_templates: {n: {type: t, properties: {since: 2020-01-02}}})");
  CHECK(plan.description == "Café");
  CHECK(plan.nodes.at("n").properties.at("since") == "2020-01-02");
}

TEST_CASE("each faulty section is refused for its own reason") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"node_templates: [a]", "'node_templates' must be a map, not a list"},
      {"inputs: {on: {}}", "a name must be a string, not a boolean"},
      {"inputs: {a: {hidden: true}}", "input 'a' is hidden and required, so it needs a default"},
      {"inputs: {a: {type: string, item_type: string}}", "'item_type' is for the type list only"},
      {"inputs: {a: {constraints: [{equal: 1, less_than: 2}]}}", "a constraint holds one operator"},
      {"inputs: {a: {default: 5, constraints: [{less_than: 5}]}}", "must be less than 5"},
      {"data_types: {string: {}}", "'string' is a built-in type"},
      {"plugins: {p: {executor: host_agent}}",
       "plugin 'p' has neither 'source' nor 'package_name'"},
      {"outputs: {o: {description: d}}", "'o' lacks the required key 'value'"},
      {"labels: {l: {values: [1]}}", "an item of 'values' must be a string, not an integer"},
      {"blueprint_labels: {l: {values: [{get_secret: s}]}}", "cannot be a function call"},
      {"groups: {g: {members: []}}", "a group needs at least one member"},
      {"workflows: {w: acme.tasks.run}", "unknown plugin 'acme'"},
      {"deployment_settings: {default_schedules: {s: {workflow: w, since: soon}}}",
       "'soon' is not a time"},
  }));
  const Strings problems = Workspace{}.problems(text);
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0], mentions(expected));
}

TEST_CASE("a fault in a type is reported once, however many nodes have that type") {
  CHECK(
      Workspace{}.problems(
          R"(node_types: {t: {properties: {p: {default: {get_input: gone}}}, interfaces: {i: {o: a/b.sh}}}}
node_templates: {a: {type: t}, b: {type: t}})") ==
      Strings{"main.yaml:2: get_input: unknown input 'gone'",
              "main.yaml:2: 'a/b.sh' is neither a script file nor a task of a declared plugin"});
}

}  // namespace
}  // namespace tutti
