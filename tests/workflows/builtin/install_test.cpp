#include "tests/support/catch.hpp"
#include "tests/workflows/builtin/rig.hpp"
#include "workflows/builtin/catalog.hpp"

namespace tutti::test {
namespace {

constexpr std::string_view stack = R"(
  db: {type: Service}
  app: {type: Service, relationships: [{type: to, target: db}]}
)";

TEST_CASE("install goes targets first, and uninstall back again") {
  Rig rig{stack};
  CHECK(rig.run("install") == Strings{"db create", "db configure", "db start", "app create",
                                      "app configure", "app start", "app>db establish"});
  CHECK(rig.ordered("db start", "app create"));
  CHECK(rig.states() == "app:started db:started");

  CHECK(rig.run("uninstall") ==
        Strings{"app stop", "app>db unlink", "app delete", "db stop", "db delete"});
  CHECK(rig.ordered("app delete", "db stop"));
  CHECK(rig.states() == "app:deleted db:deleted");
}

TEST_CASE("order passes through a node without operations, and binds no strangers") {
  Rig rig{R"(
  base: {type: Node}
  hollow: {type: cloudify.nodes.Root, relationships: [{type: uses, target: base}]}
  top: {type: Node, relationships: [{type: uses, target: hollow}]}
  loner: {type: Node}
)"};
  rig.run("install");
  CHECK(rig.ordered("base create", "top create"));
  CHECK_FALSE(rig.ordered("base create", "loner create"));
  CHECK_FALSE(rig.ordered("loner create", "top create"));
}

TEST_CASE("relationships run one after another, and both sides of all their links at once") {
  Rig rig{R"(
  a: {type: Node, instances: {deploy: 2}}
  b: {type: Node}
  web:
    type: Node
    relationships:
      - type: to
        target: a
        target_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: t.op}}
      - {type: to, target: b}
)"};
  rig.run("install");
  CHECK_FALSE(rig.ordered("web>a establish", "web<a establish"));
  CHECK_FALSE(rig.ordered("web>a establish", "web>a2 establish"));
  CHECK(rig.ordered("web<a2 establish", "web>b establish"));
  rig.run("uninstall");
  CHECK(rig.ordered("web>b unlink", "web>a unlink"));
}

TEST_CASE("a new install goes on from where each instance stopped") {
  Rig rig{stack};
  rig.fail("db configure");
  rig.run("install");
  CHECK(rig.error() == "db configure failed");
  CHECK(rig.states() == "app:uninitialized db:configuring");

  rig.fail("app>db establish");
  CHECK(rig.run("install").front() == "db configure");
  CHECK(rig.states() == "app:starting db:started");
  CHECK(rig.run("install") == Strings{"app start", "app>db establish"});
}

TEST_CASE("a node whose create failed is deleted, and what it hosts is never touched") {
  Rig rig{R"(
  vm: {type: Host}
  app: {type: Service, relationships: [{type: in, target: vm}]}
)"};
  rig.fail("vm create");
  CHECK(rig.run("install") == Strings{"vm create"});
  CHECK(rig.run("uninstall") == Strings{"vm delete"});
  CHECK(rig.states() == "app:deleted vm:deleted");
}

TEST_CASE("ignore_failure tries each operation once and goes on") {
  Rig rig{stack};
  rig.run("install");
  rig.fail("app stop");
  rig.run("uninstall", "{ignore_failure: 'true'}");
  CHECK_FALSE(rig.call("app stop").task.retry_errors);
  CHECK(rig.error().empty());
  CHECK(rig.states() == "app:deleted db:deleted");
}

TEST_CASE("an instance left out by a filter only unlinks and establishes") {
  Rig rig{stack};
  SECTION("if it is installed") {
    rig.run("install");
    rig.fail("app>db unlink");
    CHECK(rig.run("reinstall", "{node_ids: [db]}") ==
          Strings{"app>db unlink", "db stop", "db delete", "db create", "db configure", "db start",
                  "app>db establish"});
    CHECK(rig.ordered("db start", "app>db establish"));
    CHECK(rig.error().empty());
  }
  SECTION("and does nothing if it is not") {
    CHECK(rig.run("install", "{node_ids: db}") == Strings{"db create", "db configure", "db start"});
    CHECK(rig.run("uninstall", "{node_ids: db}") == Strings{"db stop", "db delete"});
  }
}

TEST_CASE("an install establishes a started source's link to a target that comes back") {
  Rig rig{stack};
  rig.run("install");
  rig.run("uninstall", "{node_ids: [db]}");
  const Strings whole{"db create", "db configure", "db start", "app>db establish"};
  SECTION("once") {
    CHECK(rig.run("install") == whole);
  }
  SECTION("or in the next install, if that fails") {
    rig.fail("app>db establish");
    CHECK(rig.run("install") == whole);
    CHECK(rig.run("install") == Strings{"app>db establish"});
  }
  SECTION("or in a subgraph retry") {
    rig.subgraph_retries = 1;
    rig.fail("app>db establish");
    CHECK(rig.run("install").size() == whole.size() + 1);
  }
  CHECK(rig.error().empty());
  CHECK(rig.run("install").empty());
}

TEST_CASE("an install runs nothing for a started source that owes no link") {
  Rig rig{stack};
  CHECK(rig.run("install", "{node_ids: [app]}").back() == "app>db establish");
  CHECK(rig.run("install") == Strings{"db create", "db configure", "db start"});
}

TEST_CASE("a relationship may wait for one operation of its target") {
  Rig rig{R"(
  db: {type: Service}
  early:
    type: Node
    relationships:
      - type: cloudify.relationships.depends_on_lifecycle_operation
        target: db
        properties: {operation: create}
  late: {type: Node, relationships: [{type: uses, target: db}]}
)"};
  rig.run("install");
  CHECK(rig.ordered("db create", "early create"));
  CHECK_FALSE(rig.ordered("db configure", "early create"));
  CHECK(rig.ordered("db start", "late create"));
  rig.run("uninstall");
  CHECK(rig.ordered("early delete", "db stop"));
}

TEST_CASE("a host is asked for its state; agents' operations make no task") {
  Rig rig{R"(
  vm:
    type: Host
    interfaces:
      cloudify.interfaces.host: {get_state: t.op}
      cloudify.interfaces.monitoring: {start: t.diamond_agent.tasks.add_collectors}
)"};
  CHECK(rig.run("install") == Strings{"vm create", "vm get_state"});
  CHECK(rig.call("vm get_state").task.until_truthy);
  REQUIRE(rig.warnings().size() == 1);
  CHECK_THAT(rig.warnings().front(), mentions("Diamond"));
}

TEST_CASE("a subgraph retry uninstalls the failed instance and installs it whole") {
  Rig rig{stack};
  SECTION("even if the execution found it half made") {
    rig.fail("db configure", 2);
    rig.run("install");
    rig.subgraph_retries = 1;
    CHECK(rig.run("install", "{node_ids: [db]}") ==
          Strings{"db configure", "db stop", "db delete", "db create", "db configure", "db start"});
    CHECK(rig.error().empty());
  }
  SECTION("each instance has its own count") {
    rig.subgraph_retries = 1;
    rig.fail("db start");
    rig.fail("app create");
    rig.run("install");
    CHECK(rig.states() == "app:started db:started");
  }
  SECTION("which runs out") {
    rig.subgraph_retries = 1;
    rig.fail("db create", 2);
    CHECK(rig.run("install") == Strings{"db create", "db stop", "db delete", "db create"});
    CHECK(rig.error() == "db create failed");
    rig.resume();
    CHECK(rig.states() == "app:started db:started");
  }
  SECTION("an uninstall is simply run again") {
    rig.run("install");
    rig.subgraph_retries = 1;
    rig.fail("db delete");
    rig.run("uninstall");
    CHECK(rig.states() == "app:deleted db:deleted");
  }
}

TEST_CASE("a subgraph retry never uninstalls a bystander, nor repeats its finished links") {
  Rig rig{R"(
  db: {type: Node}
  a: {type: Node, relationships: [{type: to, target: db}]}
  b: {type: Node, relationships: [{type: to, target: db}]}
)"};
  rig.run("install");
  rig.run("uninstall", "{node_ids: [db]}");
  rig.subgraph_retries = 1;
  rig.fail("b>db establish");
  CHECK(rig.run("install", "{node_ids: [db]}") ==
        Strings{"db create", "a>db establish", "b>db establish", "b>db establish"});
}

TEST_CASE("rollback undoes what is half done") {
  Rig rig{R"(
  made: {type: Service}
  running: {type: Service}
  fine: {type: Service}
  waiting: {type: Node, relationships: [{type: to, target: made}]}
)"};
  rig.fail("made configure");
  rig.fail("running start");
  rig.run("install");
  SECTION("and what never began does not unlink") {
    CHECK(rig.run("rollback") == Strings{"running stop", "made delete"});
    CHECK(rig.states() ==
          "fine:started made:uninitialized running:configured waiting:uninitialized");
  }
  SECTION("or everything") {
    rig.run("rollback", "{full_rollback: true, node_ids: [made]}");
    CHECK(rig.states() == "fine:deleted made:deleted running:deleted waiting:deleted");
  }
}

TEST_CASE("all-to-all links cost edges in proportion to the instances") {
  const Rig rig{R"(
  db: {type: Node, instances: {deploy: 40}}
  web: {type: Node, instances: {deploy: 40}, relationships: [{type: uses, target: db}]}
)"};
  std::size_t edges = 0;
  for (const Task& task : install_graph(rig.topology())) edges += task.after.size();
  CHECK(edges == 80 * 2 + 40 + 40);
}

TEST_CASE("a chain of 100,000 instances needs no deep stack") {
  constexpr std::size_t length = 100'000;
  Plan plan;
  plan.nodes["link"].relationships.emplace_back();
  std::vector<Instance> instances;
  for (std::size_t at = 0; at < length; ++at) {
    instances.push_back({.id = std::to_string(at), .node = "link"});
    if (at + 1 < length) instances.back().links.push_back({0, std::to_string(at + 1)});
  }
  const TaskGraph graph = install_graph({std::move(plan), std::move(instances)});
  REQUIRE(graph.size() == length);
  CHECK(graph.back().instance == "0");
  CHECK(graph.back().after == std::vector<TaskId>{length - 2});
}

TEST_CASE("a workflow that cannot run is refused with the reason") {
  for (const auto& [task, reason] :
       {std::pair{"cloudify.plugins.workflows.validate_agents", "agents"},
        {"cloudify.plugins.workflows.instal", "did you mean 'install'?"},
        {"script_runner.tasks.execute_workflow", "only the built-in workflows"}}) {
    CHECK_FALSE(find_workflow(task));
    CHECK_THAT(why_unsupported(task), mentions(reason));
  }
}

}  // namespace
}  // namespace tutti::test
