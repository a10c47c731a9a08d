#include "core/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/workflows/builtin/rig.hpp"

namespace tutti::test {
namespace {

constexpr std::string_view balanced = R"(
  web: {type: Service, instances: {deploy: 2}}
  lb: {type: Node, relationships: [{type: to, target: web}]}
)";

std::string by(int delta, const std::string& more = "", const std::string& entity = "web") {
  return "{scalable_entity_name: " + entity + ", delta: " + std::to_string(delta) + ", " + more +
         "}";
}

Value count_of_web(const Rig& rig) {
  return rig.topology().plan().nodes.at("web").count.current;
}

TEST_CASE("scale adds and removes instances, and the balancer follows") {
  Rig rig{balanced};
  rig.run("install");
  CHECK(rig.run("scale", by(1)) ==
        Strings{"web3 create", "web3 configure", "web3 start", "lb>web3 establish"});
  CHECK(count_of_web(rig) == 3);
  CHECK(rig.instance("web3").system_properties.empty());

  CHECK(rig.run("scale", by(-1, "include_instances: " + rig.instance("web").id)) ==
        Strings{"lb>web unlink", "web stop", "web delete"});
  rig.run("scale", by(-1, "exclude_instances: [" + rig.instance("web3").id + "]"));
  CHECK(rig.states() == "lb:started web3:started");
  CHECK(rig.instance("lb").links.size() == 1);
  CHECK(rig.instance("lb").system_properties.empty());
  CHECK(count_of_web(rig) == 1);
  CHECK(rig.run("scale", by(0)).empty());
}

TEST_CASE("a failed scale-out deletes all that it made") {
  Rig rig{balanced};
  rig.run("install");
  rig.fail("web4 configure");
  SECTION("started or not, and a resume tries again") {
    const Strings trace = rig.run("scale", by(2));
    CHECK(rig.ordered("web3 stop", "web3 delete"));
    CHECK(contains(trace, "web4 delete"));
    CHECK_FALSE(contains(trace, "web4 stop"));
    CHECK(rig.error() == "web4 configure failed");
    CHECK(rig.states() == "lb:started web:started web2:started");
    CHECK(rig.instance("lb").links.size() == 2);
    CHECK(rig.instance("lb").system_properties.empty());
    CHECK(count_of_web(rig) == 2);

    rig.resume();
    CHECK(rig.error().empty());
    CHECK(count_of_web(rig) == 4);
  }
  SECTION("and keeps on record what it could not delete") {
    rig.fail("web4 delete");
    rig.run("scale", by(2));
    CHECK(rig.error() == "web4 configure failed\nClearing up failed too: web4 delete failed");
    CHECK(rig.instance("web4").state == "deleting");
    CHECK(rig.resume() == Strings{"web4 delete"});
    CHECK(rig.states() == "lb:started web:started web2:started");
  }
  SECTION("unless told not to") {
    rig.run("scale", by(2, "rollback_if_failed: false"));
    CHECK(rig.states() == "lb:started web:started web2:started web3:started web4:configuring");
    SECTION("then a resume finishes it") {
      CHECK(rig.resume() ==
            Strings{"web4 configure", "web4 start", "lb>web3 establish", "lb>web4 establish"});
    }
    SECTION("or an install does, with the links to those that had started") {
      CHECK(rig.run("install") ==
            Strings{"web4 configure", "web4 start", "lb>web3 establish", "lb>web4 establish"});
      CHECK(rig.run("install").empty());
      CHECK(rig.instance("lb").system_properties.empty());
    }
    SECTION("or abort_started clears it away") {
      rig.run("scale", by(1, "abort_started: true"));
      CHECK(rig.ordered("web4 delete", "web3 create"));
      CHECK(count_of_web(rig) == 3);
    }
    SECTION("but not once an install has finished it") {
      rig.run("install");
      CHECK(rig.run("scale", by(0, "abort_started: true")).empty());
      CHECK(count_of_web(rig) == 4);
    }
  }
}

TEST_CASE("a failed scale-in shows true states, and can be repeated") {
  Rig rig{balanced};
  rig.run("install");
  rig.fail("web delete");
  rig.run("scale", by(-1, "include_instances: " + rig.instance("web").id));
  CHECK(rig.states() == "lb:started web:deleting web2:started");
  CHECK(count_of_web(rig) == 2);
  CHECK(rig.run("scale", by(-1)).back() == "web delete");
  CHECK(rig.states() == "lb:started web2:started");
}

TEST_CASE("a scale-in that is resumed too late drops nothing that was added since") {
  Rig rig{balanced};
  rig.run("install");
  rig.fail("web2 delete");
  rig.run("scale", by(-1));
  Rig meanwhile = rig;
  meanwhile.run("scale", by(1));
  rig.replace_topology(meanwhile.topology());
  CHECK_THROWS_WITH(rig.resume(), mentions("the deployment has changed"));
}

TEST_CASE("an all_to_one link moves on when its target goes") {
  Rig rig{R"(
  web: {type: Node, instances: {deploy: 2}}
  lb:
    type: Node
    relationships: [{type: to, target: web, properties: {connection_type: all_to_one}}]
)"};
  rig.run("install");
  const std::string first = rig.instance("lb").links.at(0).target;
  const Strings trace = rig.run("scale", by(-1, "include_instances: " + first));
  REQUIRE(trace.size() == 3);
  CHECK_THAT(trace.back(), mentions("establish"));
  CHECK(rig.instance("lb").links.at(0).target != first);
}

TEST_CASE("groups scale whole, and inner ones in each outer one") {
  Rig rig{R"(
  ip: {type: Node}
  vm: {type: Host, relationships: [{type: to, target: ip}]}
  app: {type: Node, relationships: [{type: in, target: vm}]}
  zone: {type: Node}
groups:
  inner: {members: [vm, ip]}
  outer: {members: [inner, zone]}
policies:
  scaling: {type: cloudify.policies.scaling, targets: [inner, outer]}
)"};
  const auto count = [&rig](const char* node) { return rig.topology().instances_of(node).size(); };
  rig.run("install");
  CHECK(rig.run("scale", by(1, "", "inner")) ==
        Strings{"ip2 create", "vm2 create", "vm2>ip2 establish", "app2 create"});
  rig.run("scale", by(1, "", "outer"));
  CHECK(count("app") == 4);
  CHECK(count("zone") == 2);

  const std::string app = rig.instance("app").id;
  rig.run("scale", by(-1, "include_instances: " + app, "inner"));
  CHECK(count("vm") == 2);
  CHECK(rig.topology().find(app) == nullptr);

  rig.run("scale", by(1, "scale_compute: true", "app"));
  CHECK(count("vm") == 4);
  CHECK(count("ip") == 2);
}

TEST_CASE("scale refuses what makes no sense") {
  Rig rig{balanced};
  const std::string web = rig.instance("web").id;
  const std::string both = "[" + web + ", " + rig.instance("web2").id + "]";
  const auto refuses = [&rig](const std::string& parameters, const char* reason) {
    CHECK_THROWS_WITH(rig.run("scale", parameters), mentions(reason));
  };
  refuses(by(1, "", "wab"), "did you mean 'web'?");
  refuses(by(-3), "has 2 instances and cannot be scaled by -3");
  refuses("{scalable_entity_name: web, delta: 9223372036854775807}", "cannot be scaled");
  refuses("{scalable_entity_name: web, delta: many}", "must be an integer");
  refuses(by(1, "include_instances: " + web), "need a negative delta");
  refuses(by(-1, "scale_compute: true, include_instances: " + web), "scale_compute");
  refuses(by(-1, "include_instances: " + rig.instance("lb").id),
          "not part of what is being scaled");
  refuses(by(-1, "include_instances: " + web + ", exclude_instances: " + web),
          "both included and excluded");
  refuses(by(-1, "exclude_instances: " + both), "are excluded from removal");
  refuses(by(-1, "include_instances: " + web + "x"), "did you mean");
}

}  // namespace
}  // namespace tutti::test
