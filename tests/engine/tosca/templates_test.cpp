#include <string>

#include "engine/deploy/bind.hpp"
#include "tests/engine/workspace.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

Plan plan_of(const std::string& text, const std::string& imported = {}) {
  Workspace space;
  space.version = "tosca_simple_yaml_1_3";
  space.write("inner.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3\n" + imported);
  return space.plan("imports: [inner.yaml]\n" + text);
}

}  // namespace

TEST_CASE("what a template does to its interfaces stays its own") {
  const Plan plan = plan_of(R"(
node_types:
  Base: {interfaces: {Standard: {create: 'base:create'}}}
  Derived: {derived_from: Base, interfaces: {Standard: {create: 'derived:create'}}}
topology_template:
  node_templates:
    changed: {type: Base, interfaces: {Standard: {create: 'own:create'}}}
    plain: {type: Base}
    derived: {type: Derived})");
  const auto task_of = [&](const char* node) {
    return plan.nodes.at(node).operations.at("Standard.create").task;
  };
  CHECK(task_of("changed") == "own:create");
  CHECK(task_of("plain") == "base:create");
  CHECK(task_of("derived") == "derived:create");
}

TEST_CASE("candidates of several types come in the template's order") {
  const Plan plan = plan_of(R"(
node_types: {Big: {derived_from: Compute}}
topology_template:
  node_templates:
    a: {type: Compute}
    b: {type: Big}
    app: {type: SoftwareComponent}
    c: {type: Compute})");
  Strings names;
  for (const auto& candidate : plan.nodes.at("app").open_requirements.at(0).candidates)
    names.push_back(candidate.node);
  CHECK(names == Strings{"a", "b", "c"});
}

TEST_CASE("thousands of requirements may be left open") {
  const Plan plan = plan_of("topology_template:\n  node_templates:\n    vm: {type: Compute}\n" +
                            lines(7000, "    app#: {type: SoftwareComponent}"));
  CHECK(bind_inputs(plan, {}).nodes.at("app7000").host == "vm");
}

TEST_CASE("thousands of nodes may be substituted, and their guests move inside") {
  const Plan plan = plan_of("topology_template:\n  node_templates:\n" +
                                lines(3000,
                                      "    box#: {type: Box, directives: [substitute]}\n    app#: "
                                      "{type: SoftwareComponent, requirements: [host: box#]}"),
                            R"(
node_types: {Box: {capabilities: {host: tosca.capabilities.Compute}}}
topology_template:
  node_templates: {vm: {type: Compute}}
  substitution_mappings: {node_type: Box, capabilities: {host: [vm, host]}})");
  CHECK(plan.nodes.at("app1").host == "box1.vm");
  CHECK(plan.nodes.at("app3000").host == "box3000.vm");
}

}  // namespace tutti::testing
