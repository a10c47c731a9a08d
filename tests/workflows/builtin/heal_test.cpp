#include "tests/support/catch.hpp"
#include "tests/workflows/builtin/rig.hpp"

namespace tutti::test {
namespace {

TEST_CASE("healing an instance without a check reinstalls its host, and no other") {
  Rig rig{R"(
  vm: {type: Host, instances: {deploy: 2}}
  app: {type: Node, relationships: [{type: in, target: vm}]}
  lb: {type: Node, relationships: [{type: to, target: app}]}
)"};
  rig.run("install");
  const std::string named = "{node_instance_id: " + rig.instance("app").id + "}";
  SECTION("with the balancer's link") {
    CHECK(rig.run("heal", named) == Strings{"lb>app unlink", "app delete", "vm delete", "vm create",
                                            "app create", "lb>app establish"});
  }
  SECTION("and can be resumed") {
    rig.fail("vm create");
    rig.run("heal", named);
    CHECK(rig.resume() == Strings{"vm create", "app create", "lb>app establish"});
    CHECK(rig.error().empty());
  }
  SECTION("or finished by an install") {
    rig.fail("app create");
    rig.run("heal", named);
    CHECK(rig.run("install") == Strings{"app create", "lb>app establish"});
  }
  SECTION("or followed by a heal of whatever is broken") {
    rig.fail("app create");
    rig.run("heal", named);
    CHECK(rig.run("heal") ==
          Strings{"lb>app unlink", "app delete", "app create", "lb>app establish"});
  }
}

TEST_CASE("heal checks, heals in place where it can, and reinstalls the rest") {
  Rig rig{R"(
  fine: {type: Healable}
  sick: {type: Healable}
  frail: {type: Checked}
  unchecked: {type: Node}
)"};
  rig.run("install");
  rig.fail("sick check_status");
  SECTION("each in its way") {
    rig.fail("frail check_status");
    CHECK(rig.run("heal") == Strings{"fine check_status", "sick check_status", "frail check_status",
                                     "sick heal", "sick postheal", "frail delete", "frail create"});
    CHECK(rig.run("heal", "{check_status: false}").empty());
  }
  SECTION("a failed heal falls back on a reinstall") {
    rig.fail("sick heal");
    const Strings trace = rig.run("heal");
    CHECK(Strings(trace.begin() + 3, trace.end()) ==
          Strings{"sick heal", "sick delete", "sick create"});
    CHECK(rig.error().empty());
  }
  SECTION("unless that is not allowed") {
    rig.fail("sick heal");
    CHECK(rig.run("heal", "{allow_reinstall: false}").back() == "sick heal");
    CHECK_THAT(rig.error(), mentions(rig.instance("sick").id + ", and allow_reinstall is false"));
    CHECK(rig.instance("sick").system_properties.at("status")["ok"] == false);
  }
  SECTION("force_reinstall asks no questions") {
    CHECK(rig.run("heal", "{force_reinstall: true, node_instance_id: " + rig.instance("fine").id +
                              "}") == Strings{"fine delete", "fine create"});
  }
}

TEST_CASE("an earlier heal does not vouch for an instance that has no check") {
  Rig rig{"  app: {type: Node, interfaces: {cloudify.interfaces.lifecycle: {heal: t.op}}}"};
  rig.run("install");
  const std::string named = "{node_instance_id: " + rig.instance("app").id + "}";
  CHECK(rig.run("heal", named) == Strings{"app heal"});
  CHECK(rig.run("heal", named) == Strings{"app heal"});
  CHECK_THROWS_WITH(rig.run("heal", "{node_instance_id: app}"), mentions("is a node"));
}

TEST_CASE("heal installs nothing whose dependency is absent") {
  Rig rig{R"(
  db: {type: Node}
  mid: {type: Node, relationships: [{type: to, target: db}]}
  app: {type: Checked, relationships: [{type: to, target: mid}]}
  near: {type: Checked, relationships: [{type: to, target: db}]}
)"};
  rig.fail("db create");
  rig.run("install");
  CHECK(rig.run("heal") == Strings{"db delete", "db create", "near create", "near>db establish"});
  CHECK(rig.states() == "app:uninitialized db:started mid:uninitialized near:started");
  REQUIRE(rig.warnings().size() == 1);
  CHECK_THAT(rig.warnings().front(), mentions(rig.instance("app").id));
}

}  // namespace
}  // namespace tutti::test
