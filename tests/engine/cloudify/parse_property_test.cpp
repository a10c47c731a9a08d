#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/model/normal_form.hpp"
#include "engine/yaml/read_value.hpp"
#include "tests/engine/property.hpp"
#include "tests/engine/workspace.hpp"

namespace tutti {
namespace {

using testing::below;
using testing::Workspace;

/// Has something of every section.
const Map& sample() {
  static const Map sections = read_yaml_value(R"(
inputs:
  size: {type: integer, default: 2, constraints: [{in_range: [1, 9]}]}
plugins:
  acme: {executor: central_deployment_agent, install: false}
data_types:
  address: {properties: {host: {default: localhost}}}
  endpoint: {derived_from: address, properties: {port: {type: integer}}}
node_types:
  machine: {interfaces: {life: {boot: {implementation: acme.tasks.boot, inputs: {delay: {default: 1}}}}}}
  service: {derived_from: machine, properties: {listen: {type: endpoint, default: {port: 80}}}}
relationships:
  cloudify.relationships.depends_on: {properties: {connection_type: {default: all_to_all}}}
  wired: {derived_from: cloudify.relationships.depends_on, properties: {speed: {default: 1}}, target_interfaces: {link: {plug: acme.tasks.plug}}}
node_templates:
  backend: {type: service, properties: {listen: {port: {get_input: size}}}, instances: {deploy: 2}}
  frontend:
    type: machine
    interfaces: {life: {boot: {inputs: {delay: {get_property: [backend, listen, port]}}, max_retries: 2}}}
    capabilities: {scalable: {properties: {default_instances: {get_input: size}}}}
    relationships: [{type: wired, target: backend, properties: {speed: 2}}]
policy_types:
  watcher: {source: watcher.clj, properties: {period: {default: 5}}}
groups:
  pair: {members: [backend, frontend], policies: {watch: {type: watcher, properties: {period: 1}}}}
policies:
  double: {type: cloudify.policies.scaling, targets: [pair], properties: {max_instances: 4}}
workflows:
  tune: {mapping: acme.workflows.tune, parameters: {level: {type: integer, default: 1}}}
outputs:
  url: {value: {concat: [{get_attribute: [frontend, ip]}, /]}}
labels:
  team: {values: [web]}
)",
                                              "sample")
                                  .as_map();
  return sections;
}

/// The lines of a main file after its version.
std::string text_of(const Map& sections) {
  std::string text;
  for (const auto& [name, section] : sections)
    text += fmt::format("{}: {}\n", to_json(name), to_json(section, JsonStyle::indented));
  return text;
}

void gather(Value& value, std::vector<Value*>& all) {
  all.push_back(&value);
  if (value.is_list()) {
    for (Value& item : value.as_list()) gather(item, all);
  } else if (value.is_map()) {
    for (auto& [key, item] : value.as_map()) gather(item, all);
  }
}

std::vector<Value*> values_in(Map& sections) {
  std::vector<Value*> all;
  for (auto& [name, section] : sections) gather(section, all);
  return all;
}

TEST_CASE("a plan is the same however its definitions are spread over files") {
  const Workspace space;
  const Value whole = normal_form(space.plan(text_of(sample())));
  testing::check_property([&] {
    std::vector<Map> files(3);
    for (const auto& [section, definitions] : sample()) {
      for (const auto& [name, definition] : definitions.as_map()) {
        Value& part = files[below(files.size())][section];
        if (part.is_null()) part = Map{};
        part.as_map().set(name, definition);
      }
    }
    space.write("a.yaml", "imports: [sub/b.yaml]\n" + text_of(files[1]));
    space.write("sub/b.yaml", "imports: [../a.yaml]\n" + text_of(files[2]));
    const Strings imports{"[a.yaml]", "[sub/b.yaml]", "[sub/b.yaml, a.yaml]"};
    const bool same =
        normal_form(space.plan(fmt::format("imports: {}\n{}", imports[below(imports.size())],
                                           text_of(files[0])))) == whole;
    RC_ASSERT(same);
  });
}

TEST_CASE("a damaged blueprint gives a plan, or else errors that have a position") {
  const Workspace space;
  const List junk{nullptr, true,       -1,     1.5,           "",    "backend",
                  "pair",  "endpoint", List{}, List{nullptr}, Map{}, Map{{"get_input", "size"}}};
  testing::check_property([&] {
    Map sections = sample();
    for (int count = 1 + below(3); count > 0; --count) {
      const std::vector<Value*> values = values_in(sections);
      *values[below(values.size())] =
          below(2) == 0 ? junk[below(junk.size())] : *values[below(values.size())];
    }
    const ParseResult result = space.parse(text_of(sections));
    RC_ASSERT(result.plan.has_value() != has_errors(result.diagnostics));
    for (const Diagnostic& found : result.diagnostics) RC_ASSERT(found.where.line > 1);
  });
}

TEST_CASE("each misspelt reference is one error, whose hint is the right name") {
  const Workspace space;
  const Strings names{"size",  "integer", "address",  "endpoint", "machine", "service",
                      "wired", "backend", "frontend", "watcher",  "pair"};
  testing::check_property([&] {
    Map sections = sample();
    std::vector<Value*> references = values_in(sections);
    std::erase_if(references, [&](const Value* value) {
      return !value->is_string() || !contains(names, value->as_string());
    });
    Value& reference = *references[below(references.size())];
    const std::string right = reference.as_string();
    std::string wrong = right;
    wrong.insert(below(wrong.size()), "x");
    reference = wrong;
    const Diagnostics found = space.parse(text_of(sections)).diagnostics;
    RC_ASSERT(found.size() == 1U);
    RC_ASSERT(found[0].hint == fmt::format("did you mean '{}'?", right));
    RC_ASSERT(found[0].where.source_line.substr(found[0].where.column, wrong.size()) == wrong);
  });
}

TEST_CASE("a cycle is reported if and only if there is one, along real edges") {
  const Workspace space;
  testing::check_property([&] {
    const int size = 2 + below(6);
    std::vector<std::vector<bool>> reaches(size, std::vector<bool>(size));
    Strings edges;
    std::string text =
        "imports: [cloudify/types/types.yaml]\nnode_types: {t: {}}\n"
        "relationships: {r: {derived_from: cloudify.relationships.depends_on}}\nnode_templates:\n";
    for (int from = 0; from < size; ++from) {
      text += fmt::format("  n{}:\n    type: t\n    relationships:\n", from);
      for (int count = below(3); count > 0; --count) {
        const int to = (from + 1 + below(size - 1)) % size;
        text += fmt::format("      - {{type: r, target: n{}}}\n", to);
        edges.push_back(fmt::format("n{} n{}", from, to));
        reaches[from][to] = true;
      }
    }
    bool cyclic = false;
    for (int via = 0; via < size; ++via) {
      for (std::vector<bool>& row : reaches) {
        for (int to = 0; to < size; ++to) row[to] = row[to] || (row[via] && reaches[via][to]);
      }
      cyclic = cyclic || reaches[via][via];
    }
    const Diagnostics found = space.parse(text).diagnostics;
    RC_ASSERT(found.empty() != cyclic);
    for (const Diagnostic& cycle : found) {
      const Strings nodes = split(split(cycle.message, ": ").at(1), " -> ");
      RC_ASSERT(nodes.front() == nodes.back());
      for (std::size_t step = 1; step < nodes.size(); ++step)
        RC_ASSERT(contains(edges, nodes[step - 1] + " " + nodes[step]));
    }
  });
}

}  // namespace
}  // namespace tutti
