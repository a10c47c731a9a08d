#include <filesystem>
#include <string>

#include <fmt/format.h>

#include "tests/engine/workspace.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using testing::Workspace;

constexpr std::string_view acme_library = R"(
plugins: {acme: {executor: central_deployment_agent, package_name: acme}}
node_types: {acme.Rocket: {properties: {fuel: {required: false}}}}
)";

TEST_CASE("a file loads once, however it is spelt or reached") {
  const Workspace space;
  const Path shared =
      space.write("my types/café.yaml", "imports: [../main.yaml]\nnode_types: {t: {}}");
  space.write("parts/b.yaml", "imports: [../my types/café.yaml]");
  const ParseResult result = space.parse(
      "imports: [my types/café.yaml, ./my types/café.yaml, parts/b.yaml, "
      "'file:my%20types/caf%C3%A9.yaml']");
  CHECK(render(result.diagnostics).empty());
  REQUIRE(result.files.size() == 3);
  CHECK(std::filesystem::equivalent(result.files[1], shared));
}

TEST_CASE("nothing outside an uploaded blueprint is imported") {
  Workspace space;
  const Path outside = space.write("../outside.yaml", "outputs: {secret: {value: 1}}");
  std::filesystem::create_symlink(outside, space.path("link.yaml"));
  std::filesystem::create_directory_symlink("..", space.path("up"));
  for (const std::string& import :
       Strings{"../outside.yaml", outside.string(), "file://" + outside.string(),
               "file:..%2Foutside.yaml", "link.yaml", "up/outside.yaml"}) {
    const std::string text = fmt::format("imports: ['{}']", import);
    space.options.root = space.path("");
    CHECK_THROWS_WITH(space.plan(text), mentions("lies outside the blueprint's folder"));
    space.options.root.reset();
    CHECK(space.plan(text).outputs.contains("secret"));
  }
}

TEST_CASE("a script outside an uploaded blueprint is refused alike, whether or not it exists") {
  const Workspace space;
  space.write("../there.sh", "");
  for (const std::string name : {"../there.sh", "../absent.sh"}) {
    CHECK(space.problems("imports: [cloudify/types/types.yaml]\nworkflows: {w: " + name + "}") ==
          Strings{"main.yaml:3: script '" + name + "' lies outside the blueprint's folder"});
  }
}

TEST_CASE("bundled libraries are found by the shape of an import, in every DSL version") {
  Workspace space;
  space.options.libraries = {{"acme", acme_library}};
  space.version = GENERATE("cloudify_dsl_1_0", "cloudify_dsl_1_5");
  const Plan plan = space.plan(R"(
imports:
  - http://example.org/spec/cloudify/3.4/types.yaml
  - cloudify/types/types_1_3.yaml
  - https://example.org/fork/tosca-acme-plugin/master/plugin.yaml
  - plugin:cloudify-acme-plugin?version= >=9.0,<10
  - plugin:acme
node_templates: {vm: {type: cloudify.nodes.Compute}, rocket: {type: acme.Rocket}})");
  CHECK(plan.nodes.at("vm").host == "vm");
  CHECK(plan.workflows.contains("install"));
  CHECK_THROWS_WITH(space.plan("imports: [plugin:cloudify-acne-plugin]"),
                    mentions("did you mean 'cloudify-acme-plugin'?"));
}

TEST_CASE("a blueprint's own definition wins over a bundled one") {
  const Workspace space;
  space.write("start.py", "");
  space.write("later.yaml", "workflows: {stop: start.py}");
  const Plan plan =
      space.plan("imports: [cloudify/types/types.yaml, later.yaml]\nworkflows: {start: start.py}");
  CHECK(plan.workflows.at("start").task == "script_runner.tasks.execute_workflow");
  CHECK(plan.workflows.at("stop").task == "script_runner.tasks.execute_workflow");
}

TEST_CASE("of the releases in an import map, the highest in a plugin's range is used") {
  Workspace space;
  for (const std::string release : {"1.9", "1.10.2", "2.0"}) {
    space.options.import_map.set("plugin:p?version=" + release,
                                 space.write("../" + release, "description: v" + release));
  }
  const auto chosen = [&](const std::string& range) {
    return space.plan("imports: ['plugin:p?version=" + range + "']").description;
  };
  CHECK(chosen(" >=1.9") == "v2.0");
  CHECK(chosen(">=1,<2") == "v1.10.2");
  CHECK(chosen("~=1.9.0") == "v1.9");
  CHECK(chosen("==1.*") == "v1.10.2");
  CHECK(chosen("<=2,!=2.0.0") == "v1.10.2");
  CHECK(chosen("2") == "v2.0");
  CHECK_THROWS_WITH(chosen(">2"), mentions("plugin 'p' is not bundled"));
  CHECK_THROWS_WITH(chosen("=>2"), mentions("'=>2' is not a version range"));
}

TEST_CASE("a URL is fetched once, and its imports are relative to it") {
  Workspace space;
  const std::string text = "imports: [http://host/a/b.yaml?raw=1, ns--http://host/c.yaml]";
  CHECK_THROWS_WITH(space.plan(text), mentions("the network is not in use"));

  const OrderedMap<std::string> site{{"http://host/a/b.yaml?raw=1", "imports: [../c.yaml]"},
                                     {"http://host/c.yaml", "outputs: {o: {value: 1}}"},
                                     {"http://host/local.yaml", "imports: [file:main.yaml]"}};
  Strings fetched;
  space.options.fetch = [&](const std::string& url) { return site.at(fetched.emplace_back(url)); };
  CHECK(space.plan(text).outputs.keys() == Strings{"ns--o", "o"});
  CHECK(fetched.size() == 2);
  CHECK_THROWS_WITH(space.plan("imports: [http://host/local.yaml]"),
                    mentions("a remote one may not import"));
  CHECK_THROWS_WITH(space.plan("imports: [http://host/gone.yaml]"),
                    mentions("main.yaml:2:11: error: cannot import"));
}

TEST_CASE("a namespace prefixes what a blueprint defines, and what names it") {
  Workspace space;
  space.write("../other/run.sh", "");
  space.write("../other/inner.yaml",
              "inputs: {port: {default: 80}}\noutputs: {port: {value: [text, {get_input: port}]}}");
  const Path other = space.write("../other/blueprint.yaml", R"(
imports: [cloudify/types/types.yaml, in--inner.yaml]
node_types: {app: {derived_from: cloudify.nodes.Root}}
node_templates:
  web: {type: app, interfaces: {i: {run: {implementation: run.sh, inputs: {
    a: {get_attribute: [SELF, a]}, b: {get_attributes_list: [web, b]}}}}}})");
  space.options.find_blueprint = [&](const std::string& id) {
    return id == "shop" ? std::optional{other} : std::nullopt;
  };
  const Plan plan = space.plan("imports: [ns--blueprint:shop]");
  CHECK(plan.nodes.at("ns--web").type_hierarchy == Strings{"cloudify.nodes.Root", "ns--app"});
  CHECK(Value{plan.nodes.at("ns--web").operations.at("i.run").inputs} ==
        parse_json(R"({"script_path": "ns--run.sh",
      "a": {"get_attribute": ["SELF", "a"]}, "b": {"get_attributes_list": ["ns--web", "b"]}})"));
  CHECK(plan.outputs.at("ns--in--port").value ==
        parse_json(R"(["text", {"get_input": "ns--in--port"}])"));
  CHECK(plan.namespaces == OrderedMap<std::string>{{"ns", "shop"}, {"ns--in", "shop"}});
  CHECK(space.problems("imports: [ns--blueprint:gone]") ==
        Strings{"main.yaml:2: blueprint 'gone' was not found"});
  CHECK(space.problems("imports: [blueprint:shop]") ==
        Strings{"main.yaml:2: a blueprint must be imported under a namespace"});
  CHECK(space.problems("imports: [ns--main.yaml]") ==
        Strings{"main.yaml:2: main.yaml imports itself under a namespace"});
}

TEST_CASE("a file may add relationships to a node of another") {
  const Workspace space;
  space.write(
      "nodes.yaml",
      "node_types: {t: {}}\nrelationships: {r: {}}\nnode_templates: {a: {type: t}, b: {type: t}}");
  const Plan plan = space.plan(
      "imports: [nodes.yaml]\nnode_templates: {a: {relationships: [{type: r, target: b}]}}");
  CHECK(plan.nodes.at("a").type == "t");
  CHECK(plan.nodes.at("a").relationships.at(0).target == "b");
}

TEST_CASE("an import gives values to its plugin's properties") {
  Workspace space;
  space.options.import_map.set("plugin:p",
                               space.write("p.yaml",
                                           "plugins: {p: {executor: host_agent, install: false, "
                                           "properties: {port: {type: integer}}}}"));
  CHECK(space.plan("imports: [{plugin:p: {port: 80}}]")
            .plugins.at("p")["properties"]["port"]["value"] == 80);
  CHECK_THROWS_WITH(space.plan("imports: [{plugin:p: {prot: 80}}]"),
                    mentions("did you mean 'port'?"));
  CHECK_THROWS_WITH(space.plan("imports: [{plugin:p: {port: x}}]"), mentions("is of type integer"));
}

TEST_CASE("gates test the main file's version, in every file") {
  Workspace space;
  space.version = "cloudify_dsl_1_2";
  space.write("gated.yaml", "inputs: {a: {hidden: false}}");
  space.write("later.yaml",
              "tosca_definitions_version: cloudify_dsl_1_3\ninputs: {a: {hidden: false}}");
  CHECK(space.problems("imports: [gated.yaml]") ==
        Strings{"gated.yaml:1: 'hidden' needs cloudify_dsl_1_3 or later"});
  CHECK(space.problems("imports: [later.yaml]") ==
        Strings{"later.yaml:1: an import cannot be of a later DSL version than the main file, "
                "which is cloudify_dsl_1_2"});
  CHECK_THROWS_WITH(space.plan("imports: [gated.yaml]\ninputs: {b: {}}"),
                    mentions("only one file may have the section 'inputs'"));
}

TEST_CASE("a broken import is not blamed on all that uses it") {
  const Workspace space;
  space.write("broken.yaml", "node_types: {t: {}");
  CHECK(space.problems("imports: [broken.yaml]\nnode_templates: {n: {type: t, colour: "
                       "red}}\noutputs: {o: {value: {get_input: i}}}") ==
        Strings{"main.yaml:3: unknown key 'colour'", "broken.yaml:1: this '{' is not closed"});
}

}  // namespace
}  // namespace tutti
