#include <algorithm>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "embedded/tosca_workflows.hpp"
#include "engine/deploy/hosting.hpp"
#include "engine/functions/plan_values.hpp"
#include "engine/functions/tosca/operation.hpp"
#include "engine/model/plan_codec.hpp"
#include "engine/model/tosca.hpp"
#include "engine/yaml/read_value.hpp"

namespace tutti {
namespace {

/// The file's type decides, and else its extension. Anything else is run as a program.
const char* task_of(const Artifact& artifact) {
  const Strings& types = artifact.type_hierarchy;
  for (std::size_t left = types.size(); left > 0; --left) {
    const std::string name = ascii_lower(types[left - 1]);
    if (contains(name, "ansible") || contains(name, "playbook")) return "artifact.ansible";
    if (name.ends_with("python")) return "artifact.python";
    if (name.ends_with("bash")) return "artifact.bash";
  }
  const std::string extension =
      ascii_lower(Path{ArtifactUse{&artifact}.path()}.extension().native());
  if (extension == ".yaml" || extension == ".yml") return "artifact.ansible";
  return extension == ".py" ? "artifact.python" : "artifact.bash";
}

void choose_executors(Operations& operations) {
  for (auto& [name, operation] : operations) {
    operation.executor = operation.host == "ORCHESTRATOR" ? "central_deployment_agent" : "auto";
    if (!operation.task.empty() || operation.artifacts.empty()) continue;
    operation.plugin = "tosca";
    operation.task = task_of(operation.artifacts.front());
    // TOSCA knows no retries, so a script written for it may not bear a second run unless it asks.
    const Value& retries = operation.inputs.get("task_retries");
    const Value& interval = operation.inputs.get("task_retry_interval");
    operation.max_retries =
        retries.is_integer()
            ? static_cast<int>(std::clamp<std::int64_t>(retries.as_integer(), -1, 1'000'000))
            : 0;
    if (interval.is_number()) operation.retry_interval = interval.as_number();
  }
  operations.erase_if([](const auto& entry) { return entry.second.task.empty(); });
}

bool belongs_to_target(const std::string& name, const Operation& operation) {
  if (operation.host == "SOURCE" || operation.host == "TARGET") return operation.host == "TARGET";
  return name.ends_with("_configure_target") || name.ends_with(".add_source") ||
         name.ends_with(".remove_source");
}

void choose_sides(Relationship& relationship) {
  if (relationship.source_operations.empty()) return;
  choose_executors(relationship.source_operations);
  for (auto& [name, operation] : std::exchange(relationship.source_operations, {})) {
    (belongs_to_target(name, operation) ? relationship.target_operations
                                        : relationship.source_operations)
        .set(name, std::move(operation));
  }
}

void name_briefly(Node& node) {
  OrderedMap<int> uses;
  for (const std::string& name : node.operations.keys()) {
    const std::string last = name.substr(name.rfind('.') + 1);
    if (++uses[last] == 1) {
      node.short_operation_names.set(last, name);
    } else {
      node.short_operation_names.erase(last);
    }
  }
}

void count_by_capability(Node& node) {
  for (const auto& [name, capability] : node.capabilities) {
    if (!derives_from(capability.type_hierarchy, "Scalable")) continue;
    const auto take = [&properties = capability.properties](const char* property, Value& count) {
      if (!properties.get(property).is_null()) count = properties.at(property);
    };
    if (node.count.current != Value{1}) return;
    take("min_instances", node.count.minimum);
    take("max_instances", node.count.maximum);
    take("min_instances", node.count.current);
    take("default_instances", node.count.current);
    // A template that asks for more than the type's default of 1 at most has not meant that limit.
    if (node.count.maximum == Value{1} && node.count.current != Value{1}) node.count.maximum = -1;
  }
}

void for_each_operations(Node& node, const std::function<void(Operations&)>& visit) {
  const auto both_sides = [&](Relationship& relationship) {
    visit(relationship.source_operations);
    visit(relationship.target_operations);
  };
  visit(node.operations);
  for (Relationship& relationship : node.relationships) both_sides(relationship);
  for (OpenRequirement& open : node.open_requirements) both_sides(open.relationship);
}

/// The node that a path begins with; null for HOST, a relationship, or a SELF that is not known.
const Node* node_named(const std::string& word, const Parties& parties, const Plan& plan) {
  const Party* party = parties.find(word);
  return party != nullptr ? party->node : plan.nodes.find(word);
}

/// The names of outputs, by operation.
using OutputNames = OrderedMap<Strings>;

void expect_outputs(Operations& operations, const OutputNames& read) {
  for (auto& [name, operation] : operations) {
    for (const std::string& output : read.get(name)) static_cast<void>(operation.outputs[output]);
  }
}

/// A script has many variables, and only those that something reads are kept as its outputs.
void expect_outputs_read(Plan& plan) {
  OrderedMap<OutputNames> of_node;
  OutputNames of_any;
  const auto note = [&](const Value& value, const Parties& parties) {
    for_each_call(value, [&](const Call& call) {
      if (call.name != "tosca.get_operation_output" || !call.arguments.is_list()) return;
      const List& words = call.arguments.as_list();
      if (words.size() != 4 || !std::ranges::all_of(words, &Value::is_string)) return;
      const Node* node = node_named(words[0].as_string(), parties, plan);
      OutputNames& read = node != nullptr ? of_node[node->name] : of_any;
      read[operation_name(words[1].as_string(), words[2].as_string())].push_back(
          words[3].as_string());
    });
  };
  for_each_value(plan, [&](const Value& value, const Site& site) { note(value, site.parties); });
  const auto note_inputs = [&](const auto& having_inputs) {
    for (const auto& input : having_inputs.inputs) note(input.second, {});
  };
  for (const auto& workflow : plan.workflows) {
    for (const auto& step : workflow.second.steps) {
      std::ranges::for_each(step.second.activities, note_inputs);
    }
  }
  for (const auto& entry : plan.nodes) {
    for (const OpenRequirement& open : entry.second.open_requirements) {
      for (const auto& operation : open.relationship.source_operations)
        note_inputs(operation.second);
      for (const auto& operation : open.relationship.target_operations)
        note_inputs(operation.second);
    }
  }
  for (const auto& [name, read] : of_node) expect_outputs(plan.nodes.at(name).operations, read);
  if (of_any.empty()) return;
  for (auto& entry : plan.nodes) {
    for_each_operations(entry.second,
                        [&](Operations& operations) { expect_outputs(operations, of_any); });
  }
}

void add_workflows(Plan& plan) {
  static const Plan built_in =
      decode_plan(read_yaml_value(embedded::tosca_workflows(), "tosca_workflows.yaml"));
  // A template's own `deploy` is its `install`, unless it has both.
  for (const auto& [ours, theirs] : {std::pair{"install", "deploy"}, {"uninstall", "undeploy"}}) {
    const Workflow* own = plan.workflows.find(ours);
    if (own != nullptr && plan.workflows.contains(theirs)) continue;
    if (own == nullptr) own = plan.workflows.find(theirs);
    Workflow workflow = own != nullptr ? *own : built_in.workflows.at(ours);
    if (workflow.task.empty()) workflow.task = std::string{steps_task_prefix} + ours;
    for (const char* name : {ours, theirs}) plan.workflows.set(name, workflow);
  }
  for (auto& [name, workflow] : plan.workflows) {
    if (workflow.task.empty()) workflow.task = std::string{steps_task_prefix} + name;
  }
  for (const auto& [name, workflow] : built_in.workflows) {
    if (!plan.workflows.contains(name)) plan.workflows.set(name, workflow);
  }
}

}  // namespace

void complete_tosca_plan(Plan& plan) {
  plan.lifecycle = "tosca";
  find_hosts(plan);
  for (auto& [name, node] : plan.nodes) {
    choose_executors(node.operations);
    name_briefly(node);
    count_by_capability(node);
    for (Relationship& relationship : node.relationships) choose_sides(relationship);
    for (OpenRequirement& open : node.open_requirements) choose_sides(open.relationship);
  }
  expect_outputs_read(plan);
  add_workflows(plan);
}

}  // namespace tutti
