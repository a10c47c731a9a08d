#include "workflows/builtin/update.hpp"

#include <algorithm>
#include <set>

#include "core/json.hpp"
#include "core/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/workflows/builtin/rig.hpp"
#include "workflows/graph/lifecycle.hpp"

namespace tutti::test {
namespace {

std::string node(const std::string& name, const std::string& type, int size,
                 const std::string& more = "") {
  return "  " + name + ": {type: " + type + ", properties: {size: " + std::to_string(size) + "}, " +
         more + "}\n";
}

std::string link(const std::string& type, const std::string& target, const std::string& more = "") {
  return "relationships: [{type: " + type + ", target: " + target + ", " + more + "}]";
}

std::string operation(const std::string& name, const std::string& task = "op") {
  return "interfaces: {cloudify.interfaces.lifecycle: {" + name + ": t." + task + "}}";
}

Rig installed(const std::string& text) {
  Rig rig{text};
  rig.run("install");
  return rig;
}

bool owes_nothing(const Rig& rig) {
  return std::ranges::all_of(rig.topology().instances(),
                             [](const Instance& one) { return one.system_properties.empty(); });
}

std::string stack(int vm_size, int app_size) {
  return node("vm", "Host", vm_size) + node("app", "Node", app_size, link("in", "vm")) +
         node("lb", "Node", 1, link("to", "app"));
}

TEST_CASE("an update removes with the old blueprint, and adds with the new") {
  Rig rig = installed(node("mysql", "Node", 1) + node("app", "Node", 1, link("to", "mysql")));
  const std::string next = node("pg", "Node", 1) + node("app", "Node", 1, link("to", "pg"));
  SECTION("moving the links") {
    CHECK(rig.update(next) ==
          Strings{"app>mysql unlink", "mysql delete", "pg create", "app>pg establish"});
    CHECK(rig.call("mysql delete").blueprint == 1);
    CHECK(rig.call("pg create").blueprint == 2);
    CHECK(rig.states() == "app:started pg:started");
    CHECK(owes_nothing(rig));
    CHECK(rig.update(next).empty());
  }
  SECTION("or skips either") {
    CHECK(rig.update(next, "{skip_install: true, skip_uninstall: true}").empty());
    CHECK(rig.states() == "app:started pg:uninitialized");
    CHECK(rig.update(next).empty());
    CHECK(rig.run("install") == Strings{"pg create", "app>pg establish"});
    CHECK(owes_nothing(rig));
  }
  SECTION("but never adds first") {
    CHECK_THROWS_WITH(rig.update(next, "{install_first: true}"), mentions("install_first"));
  }
}

TEST_CASE("a changed node is reinstalled with its contents, each half by its own definition") {
  Rig rig = installed(stack(1, 1));
  const std::string id = rig.instance("vm").id;
  CHECK(rig.update(stack(2, 1)) == Strings{"lb>app unlink", "app delete", "vm delete", "vm create",
                                           "app create", "lb>app establish"});
  CHECK(rig.call("vm delete").properties.at("size") == 1);
  CHECK(rig.call("vm create").properties.at("size") == 2);
  CHECK(rig.instance("vm").id == id);
  CHECK(owes_nothing(rig));
}

TEST_CASE("skip_reinstall spares all but reinstall_list, now and later") {
  Rig rig = installed(stack(1, 1));
  const std::string listed = "reinstall_list: [" + rig.instance("lb").id + "]";
  CHECK(rig.update(stack(2, 1), "{skip_reinstall: true, " + listed + "}") ==
        Strings{"lb>app unlink", "lb delete", "lb create", "lb>app establish"});
  CHECK(rig.update(stack(2, 1)).empty());
  CHECK_THROWS_WITH(rig.update(stack(2, 1), "{reinstall_list: [vm]}"), mentions("is a node"));
}

TEST_CASE("only operations that made an instance count as a change") {
  Rig rig = installed(node("app", "Node", 1));
  CHECK(rig.update(node("app", "Node", 1, operation("delete", "other"))).empty());
  CHECK(rig.update(node("app", "Node", 1, operation("create", "other"))) ==
        Strings{"app delete", "app create"});
}

TEST_CASE("a node with an update operation stays up") {
  Rig rig = installed(node("app", "Updatable", 1));
  const std::string next = node("db", "Node", 1) + node("app", "Updatable", 2, link("to", "db"));
  SECTION("and is updated after what it comes to depend on") {
    CHECK(rig.update(next) ==
          Strings{"db create", "app update", "app postupdate", "app>db establish"});
    CHECK(rig.ordered("db create", "app update"));
    CHECK(owes_nothing(rig));
  }
  SECTION("unless that fails") {
    rig.fail("app update");
    rig.update(next);
    CHECK(rig.ordered("app update", "app delete"));
    CHECK(rig.ordered("app delete", "app create"));
    CHECK(rig.error().empty());
    CHECK(owes_nothing(rig));
  }
  SECTION("which with skip_reinstall fails the update") {
    rig.fail("app update");
    rig.update(next, "{skip_reinstall: true}");
    CHECK(rig.error() == "app update failed");
    CHECK(rig.update(next) == Strings{"app update", "app postupdate", "app>db establish"});
  }
  SECTION("or a reinstall is forced") {
    rig.update(next, "{force_reinstall: true}");
    CHECK(rig.ordered("app delete", "app create"));
  }
}

TEST_CASE("a drift check sees the new definition, and has the last word") {
  const auto app = [](int size) { return node("app", "Node", size, operation("check_drift")); };
  Rig rig = installed(app(1));
  SECTION("no drift") {
    CHECK(rig.update(app(2)) == Strings{"app check_drift"});
    CHECK(rig.call("app check_drift").properties.at("size") == 2);
    CHECK(rig.call("app check_drift").blueprint == 2);
  }
  SECTION("drift") {
    rig.answer("app check_drift", true);
    CHECK(rig.update(app(2)) == Strings{"app check_drift", "app delete", "app create"});
    CHECK(rig.call("app delete").properties.at("size") == 1);
    CHECK(rig.call("app delete").blueprint == 1);
  }
  SECTION("unless it is skipped") {
    CHECK(rig.update(app(2), "{skip_drift_check: true}") == Strings{"app delete", "app create"});
  }
  SECTION("an update abandoned during the checks loses no change") {
    rig.update(app(1) + node("db", "Node", 1));
    const std::string next = app(1) + node("db", "Node", 2) + node("new", "Node", 1);
    rig.cancel_at("app check_drift");
    rig.update(next);
    CHECK(rig.update(next) == Strings{"app check_drift", "db delete", "db create", "new create"});
  }
}

TEST_CASE("an instance is healed before it is updated in place") {
  const auto app = [](int size) { return node("app", "Healable", size, operation("update")); };
  Rig rig = installed(app(1));
  rig.fail("app check_status");
  CHECK(rig.update(app(2)) ==
        Strings{"app check_status", "app heal", "app postheal", "app update"});
  CHECK(rig.update(app(3), "{skip_heal: true}") == Strings{"app update"});
}

TEST_CASE("a changed relationship is updated, or else established anew") {
  const auto pair = [](int weight, const std::string& more) {
    const std::string properties = "properties: {weight: " + std::to_string(weight) + "}, ";
    return node("db", "Node", 1) + node("app", "Node", 1, link("to", "db", properties + more));
  };
  const std::string updatable =
      "target_interfaces: {cloudify.interfaces.relationship_lifecycle: {update: t.op}}";
  Rig rig = installed(pair(1, ""));
  CHECK(rig.update(pair(2, "")) == Strings{"app>db unlink", "app>db establish"});
  CHECK(rig.update(pair(3, updatable)) == Strings{"app<db update"});
  CHECK(rig.update(pair(3, updatable)).empty());
}

TEST_CASE("a scaled count stands until the blueprint's own changes") {
  const auto web = [](int count) {
    return node("web", "Node", 1, "instances: {deploy: " + std::to_string(count) + "}");
  };
  Rig rig = installed(web(1));
  rig.run("scale", "{scalable_entity_name: web, delta: 2}");
  CHECK(rig.update(web(1)).empty());
  CHECK(rig.update(web(1)).empty());
  CHECK(rig.update(web(2)) == Strings{"web3 delete"});
}

TEST_CASE("a failed update can be resumed, repeated or turned back") {
  const std::string failing = GENERATE("app delete", "vm delete", "vm create", "lb>app establish");
  Rig rig = installed(stack(1, 1));
  rig.fail(failing);
  rig.update(stack(2, 1));
  REQUIRE(rig.error() == failing + " failed");

  int size = 2;
  Strings trace;
  SECTION("resumed") {
    trace = rig.resume();
  }
  SECTION("repeated") {
    trace = rig.update(stack(2, 1));
  }
  SECTION("turned back") {
    size = 1;
    trace = rig.update(stack(1, 1));
  }
  CHECK(rig.error().empty());
  CHECK(trace.back() == "lb>app establish");
  CHECK(rig.states() == "app:started lb:started vm:started");
  CHECK(rig.topology().plan().nodes.at("vm").properties.at("size") == size);
  CHECK(owes_nothing(rig));
}

TEST_CASE("wherever an update is abandoned, the next leaves just what its blueprint says") {
  const auto version = [](int size, const std::string& database) {
    return node(database, "Node", 1) + node("vm", "Host", size) +
           node("app", "Node", 1, link("in", "vm")) +
           node("probe", "Node", 1, operation("check_drift")) +
           node("cache", "Updatable", size, link("to", database)) +
           node("lb", "Node", 1, link("to", "app"));
  };
  const std::string before = version(1, "mysql");
  const std::string after = version(2, "pg");
  Rig start{before};
  const Strings install = start.run("install");

  // What exists after a series of operations.
  const auto world = [](const std::vector<Strings>& traces) {
    std::set<std::string> things;
    for (const Strings& trace : traces) {
      for (const std::string& line : trace) {
        const Strings words = split(line, " ");
        if (words[1] == "create") CHECK(things.insert(words[0]).second);
        if (words[1] == "establish") things.insert(words[0]);
        if (words[1] == "delete" || words[1] == "unlink") things.erase(words[0]);
      }
    }
    return things;
  };
  for (const std::string& destination : {before, after}) {
    const std::set<std::string> wanted = world({Rig{destination}.run("install")});
    for (const std::string& stop : Rig{start}.update(after)) {
      CAPTURE(stop, destination);
      Rig rig = start;
      rig.cancel_at(stop);
      const Strings first = rig.update(after);
      CHECK(world({install, first, rig.update(destination)}) == wanted);
      CHECK(std::ranges::all_of(rig.topology().instances(), is_started));
      CHECK(rig.update(destination) == Strings{"probe check_drift"});
    }
  }
}

TEST_CASE("an update installs nothing on what is not installed") {
  Rig rig{node("vm", "Host", 1)};
  CHECK(rig.update(stack(2, 1)).empty());
  CHECK(rig.states() == "app:uninitialized lb:uninitialized vm:uninitialized");
}

TEST_CASE("a preview tells what differs and what would run") {
  const Rig rig =
      installed(node("old", "Node", 1) + node("app", "Updatable", 1) + node("db", "Node", 1));
  const UpdatePreview preview = preview_update(
      rig.topology(),
      plan_of(node("app", "Updatable", 2, link("to", "db")) + node("db", "Node", 3)), {});

  CHECK(Value{preview.steps} == parse_json(R"([
    {"action": "remove", "entity_type": "node", "entity_id": "nodes:old",
     "old": {"type": "Node", "instances": 1}},
    {"action": "modify", "entity_type": "property", "entity_id": "nodes:app:properties:size",
     "old": 1, "new": 2},
    {"action": "add", "entity_type": "relationship", "entity_id": "nodes:app:relationships:[0]",
     "new": {"type": "to", "target": "db"}},
    {"action": "modify", "entity_type": "property", "entity_id": "nodes:db:properties:size",
     "old": 1, "new": 3}])"));

  Map actions;
  for (const Value& one : preview.instances) actions.set(one["node_id"].as_string(), one["action"]);
  CHECK(actions == Map{{"old", "remove"}, {"app", "update"}, {"db", "reinstall"}});

  Rig real = rig;
  const Strings ran =
      real.update(node("app", "Updatable", 2, link("to", "db")) + node("db", "Node", 3));
  REQUIRE(preview.operations.size() == ran.size());
  for (std::size_t at = 0; at < ran.size(); ++at) {
    CHECK(preview.operations[at]["operation"] == real.call(ran[at]).task.name);
    CHECK(preview.operations[at]["instance_id"] == real.call(ran[at]).task.instance);
  }
}

TEST_CASE("no failure makes an update reinstall a Component") {
  const auto version = [](int size) {
    const std::string value = std::to_string(size);
    const std::string updatable =
        "properties: {weight: " + value +
        "}, source_interfaces: {cloudify.interfaces.relationship_lifecycle: {update: t.op}}";
    return node("db", "Node", 1) +
           "  part: {type: cloudify.nodes.Component, properties: {secrets: {key: " + value +
           "}}, " + link("to", "db", updatable) + "}\n";
  };
  const std::string failing = GENERATE("part check_drift", "part update", "part>db update");
  Rig rig = installed(version(1));
  rig.answer("part check_drift", true);
  rig.fail(failing);
  CHECK(rig.update(version(2)).back() == failing);
  CHECK_THAT(rig.error(), mentions(failing + " failed"));
  CHECK(rig.update(version(3)) == Strings{"part check_drift", "part update", "part>db update"});
  CHECK(rig.error().empty());
}

TEST_CASE("relationships of one type to one target are paired in their order") {
  const auto pair = [](const std::vector<int>& weights) {
    Strings links;
    for (const int weight : weights) {
      links.push_back("{type: to, target: db, properties: {weight: " + std::to_string(weight) +
                      "}, source_interfaces: {cloudify.interfaces.relationship_lifecycle: "
                      "{preconfigure: t.op" +
                      std::to_string(links.size()) + "}}}");
    }
    return node("db", "Node", 1) +
           node("app", "Node", 1, "relationships: [" + join(links, ", ") + "]");
  };
  Rig rig = installed(pair({1, 2}));
  CHECK(preview_update(rig.topology(), plan_of(pair({1, 2})), {}).steps.empty());
  CHECK(rig.update(pair({1, 2})).empty());
  CHECK(rig.update(pair({1, 3})) == Strings{"app>db unlink", "app>db establish"});
  CHECK(rig.call("app>db establish").task.link->relationship == 1);
  CHECK(rig.update(pair({1})) == Strings{"app>db unlink"});
  CHECK(rig.update(pair({1, 2})) == Strings{"app>db establish"});
}

TEST_CASE("a relationship's drift check does not hide what its twin found") {
  const std::string checked =
      "{type: to, target: db, source_interfaces: {cloudify.interfaces.relationship_lifecycle: "
      "{check_drift: t.op}}}";
  Rig rig = installed(node("db", "Node", 1) +
                      node("app", "Node", 1, "relationships: [" + checked + ", " + checked + "]"));
  rig.fail("app>db check_drift");
  rig.run("check_drift");
  const Map& records = rig.instance("app").system_properties;
  CHECK(records.at("source_relationships_configuration_drift")[rig.instance("db").id]["ok"] ==
        false);
}

TEST_CASE("what a failed update owes ends when another workflow takes over") {
  Rig rig = installed(stack(1, 1));
  rig.fail("app create");
  rig.update(stack(1, 2));
  SECTION("and installs the instance") {
    rig.run(GENERATE("install", "reinstall", "heal"));
    CHECK(rig.states() == "app:started lb:started vm:started");
    CHECK(owes_nothing(rig));
  }
  SECTION("or uninstalls it") {
    rig.run("uninstall");
    CHECK(owes_nothing(rig));
  }
  SECTION("or rolls everything back") {
    rig.run("rollback", "{full_rollback: true}");
    CHECK(owes_nothing(rig));
  }
  SECTION("or uninstalls what it stands on") {
    rig.run("uninstall", "{node_ids: [vm]}");
  }
  CHECK(rig.update(stack(1, 2)).empty());
}

TEST_CASE("an instance that is made anew is owed no update in place") {
  Rig rig = installed(node("app", "Updatable", 1));
  rig.fail("app update");
  rig.update(node("app", "Updatable", 2), "{skip_reinstall: true}");
  rig.run("reinstall");
  CHECK(rig.update(node("app", "Updatable", 2)).empty());
}

}  // namespace
}  // namespace tutti::test
