#include "tests/support/catch.hpp"
#include "tests/workflows/builtin/rig.hpp"

namespace tutti::test {
namespace {

constexpr std::string_view services = R"(
  database:
    type: Service
    interfaces: {care: {backup: {implementation: t.op, inputs: {to: tape}}}}
  plain: {type: Node, relationships: [{type: uses, target: database}]}
  web:
    type: Service
    interfaces: {care: {backup: t.op}}
    relationships: [{type: uses, target: plain}]
)";

TEST_CASE("execute_operation runs wherever the operation is, in order if asked") {
  Rig rig{services};
  CHECK(rig.run("execute_operation", "{operation: care.backup}") ==
        Strings{"database backup", "web backup"});
  CHECK_FALSE(rig.ordered("database backup", "web backup"));
  rig.run("execute_operation", "{operation: backup, run_by_dependency_order: true}");
  CHECK(rig.ordered("database backup", "web backup"));
  CHECK(rig.states() == "database:uninitialized plain:uninitialized web:uninitialized");
}

TEST_CASE("filters intersect, and a type stands for those derived from it") {
  Rig rig{services};
  CHECK(rig.run("execute_operation", "{operation: create, type_names: [Node]}").size() == 3);
  CHECK(rig.run("execute_operation",
                "{operation: create, type_names: [Service], node_ids: [plain, web]}") ==
        Strings{"web create"});
  CHECK(rig.run("execute_operation",
                "{operation: create, node_instance_ids: [" + rig.instance("plain").id + "]}") ==
        Strings{"plain create"});
}

TEST_CASE("a declared input is replaced only with leave") {
  Rig rig{services};
  const std::string call = "{operation: backup, operation_kwargs: {to: disk}";
  CHECK_THROWS_WITH(rig.run("execute_operation", call + "}"), mentions("allow_kwargs_override"));
  rig.run("execute_operation", call + ", allow_kwargs_override: true}");
  CHECK(rig.call("database backup").task.extra_inputs == Map{{"to", "disk"}});
}

TEST_CASE("a slip in a parameter is an error") {
  Rig rig{services};
  CHECK_THROWS_WITH(rig.run("install", "{node_ids: [databse]}"),
                    mentions("did you mean 'database'?"));
  CHECK_THROWS_WITH(rig.run("install", "{node_instance_ids: [web]}"),
                    mentions("did you mean '" + rig.instance("web").id));
  CHECK_THROWS_WITH(rig.run("execute_operation", "{operation: care.bakup}"),
                    mentions("did you mean 'care.backup'?"));
  CHECK_THROWS_WITH(rig.run("execute_operation"), mentions("'operation' must name"));
  CHECK_THROWS_WITH(rig.run("install", "{node_ids: [1]}"), mentions("a list of names"));
  CHECK_THROWS_WITH(rig.run("uninstall", "{ignore_failure: maybe}"), mentions("true or false"));
  CHECK_THROWS_WITH(rig.run("restart", "{start_parms: [a]}"), mentions("must be a map"));
}

TEST_CASE("any other name that matches nothing is a warning") {
  Rig rig{services};
  for (const char* parameters : {"{operation: create, node_ids: [mainframe]}",
                                 "{operation: create, type_names: [cloudify.nodes.Volume]}",
                                 "{operation: cloudify.interfaces.lifecycle.precreate}"}) {
    CHECK(rig.run("execute_operation", parameters).empty());
    CHECK(rig.warnings().size() == 1);
    CHECK(rig.error().empty());
  }
}

TEST_CASE("restart stops everything before it starts anything") {
  Rig rig{services};
  CHECK(rig.run("restart", "{stop_parms: {how: drain}, run_by_dependency_order: false}") ==
        Strings{"database stop", "web stop", "database start", "web start"});
  CHECK(rig.ordered("web stop", "database start"));
  CHECK(rig.call("web stop").task.extra_inputs == Map{{"how", "drain"}});
  CHECK(rig.call("web start").task.extra_inputs.empty());
}

TEST_CASE("check_status records each result and keeps the one before") {
  Rig rig{"  a: {type: Checked}\n  b: {type: Checked}\n  c: {type: Node}"};
  rig.fail("a check_status");
  rig.answer("b check_status", "fine");
  rig.run("check_status");
  CHECK(rig.error() == "a check_status failed");
  CHECK(rig.instance("a").system_properties.at("status")["ok"] == false);
  CHECK(rig.instance("b").system_properties.at("status")["result"] == "fine");
  CHECK(rig.instance("c").system_properties.empty());

  rig.run("check_status");
  CHECK(rig.instance("a").system_properties.at("status")["ok"] == true);
  CHECK(rig.instance("a").system_properties.at("previous_status")["ok"] == false);
}

TEST_CASE("check_drift records a link's drift on the side that found it") {
  Rig rig{R"(
  db: {type: Node}
  app:
    type: Node
    interfaces: {cloudify.interfaces.lifecycle: {check_drift: t.op}}
    relationships:
      - type: to
        target: db
        target_interfaces: {cloudify.interfaces.relationship_lifecycle: {check_drift: t.op}}
)"};
  rig.answer("app<db check_drift", true);
  CHECK(rig.run("check_drift") == Strings{"app check_drift", "app<db check_drift"});
  CHECK(rig.error().empty());
  const Instance& app = rig.instance("app");
  CHECK(app.system_properties.at("configuration_drift")["result"].is_null());
  const Map& records = rig.instance("db").system_properties;
  CHECK(records.at("target_relationships_configuration_drift")[app.id]["result"] == true);
}

}  // namespace
}  // namespace tutti::test
