#include "tests/workflows/builtin/rig.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/model/plan_codec.hpp"
#include "engine/parse.hpp"
#include "engine/yaml/read_value.hpp"
#include "workflows/builtin/catalog.hpp"
#include "workflows/builtin/update.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti::test {
namespace {

using State = TaskResult::State;

constexpr std::string_view preamble = R"(
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
plugins:
  t: {executor: central_deployment_agent, install: false}
node_types:
  Node:
    derived_from: cloudify.nodes.Root
    properties: {size: {default: 1}}
    interfaces: {cloudify.interfaces.lifecycle: {create: t.op, delete: t.op}}
  Service:
    derived_from: Node
    interfaces: {cloudify.interfaces.lifecycle: {configure: t.op, start: t.op, stop: t.op}}
  Host:
    derived_from: cloudify.nodes.Compute
    properties: {size: {default: 1}}
    interfaces: {cloudify.interfaces.lifecycle: {create: t.op, delete: t.op}}
  Updatable:
    derived_from: Node
    interfaces: {cloudify.interfaces.lifecycle: {update: t.op, postupdate: t.op}}
  Checked:
    derived_from: Node
    interfaces: {cloudify.interfaces.validation: {check_status: t.op}}
  Healable:
    derived_from: Checked
    interfaces: {cloudify.interfaces.lifecycle: {heal: t.op, postheal: t.op}}
relationships:
  in: {derived_from: cloudify.relationships.contained_in}
  uses: {derived_from: cloudify.relationships.depends_on}
  to:
    derived_from: cloudify.relationships.connected_to
    properties: {weight: {default: 1}}
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle: {establish: t.op, unlink: t.op}
node_templates:
)";

Value as_stored(const Value& value) {
  return parse_json(to_json(value));
}

Topology deploy(std::string_view text) {
  Plan plan = plan_of(text);
  std::vector<Instance> instances = expand(plan);
  return {std::move(plan), std::move(instances)};
}

std::string name_of(const Instance& instance) {
  return instance.node + (instance.index > 1 ? std::to_string(instance.index) : "");
}

}  // namespace

Plan plan_of(std::string_view text) {
  const TemporaryFolder folder;
  const Path file = folder.path() / "blueprint.yaml";
  write_file(file, std::string{preamble} + std::string{text} + "\n");
  ParseResult parsed = parse_blueprint(file, {});
  if (!parsed.plan) throw Rejection{std::move(parsed.diagnostics)};
  return bind_inputs(std::move(*parsed.plan), {});
}

Rig::Rig(std::string_view text) : topology_{deploy(text)} {}

Strings Rig::run(std::string_view workflow, std::string_view parameters) {
  return begin(topology_.plan().workflows.at(workflow).task, parameters, nullptr);
}

Strings Rig::update(std::string_view text, std::string_view parameters) {
  const std::string next = std::to_string(++last_blueprint_);
  return begin(update_task, parameters,
               update_memo(plan_of(text), std::to_string(blueprint_), next));
}

Strings Rig::resume() {
  for (TaskResult& task : tasks_) {
    if (task.state == State::failed) task = {};
  }
  return drive(restart_);
}

const Instance& Rig::instance(std::string_view name) const {
  const auto found = std::ranges::find(topology_.instances(), name, name_of);
  if (found == topology_.instances().end()) throw not_found("instance", name);
  return *found;
}

std::string Rig::states() const {
  Strings states;
  for (const Instance& one : topology_.instances())
    states.push_back(name_of(one) + ":" + one.state);
  std::ranges::sort(states, {}, [](const std::string& state) { return split(state, ":").front(); });
  return join(states, " ");
}

bool Rig::ordered(const std::string& first, const std::string& second) const {
  const Call& from = call(first);
  const Call& to = call(second);
  if (from.stage != to.stage) return from.stage < to.stage;
  const TaskGraph& graph = stages_.at(from.stage);
  std::vector<bool> waits(graph.size());
  for (std::size_t id = from.id + 1; id < graph.size(); ++id) {
    waits[id] =
        std::ranges::any_of(graph[id].after, [&](TaskId at) { return at == from.id || waits[at]; });
  }
  return waits[to.id];
}

Strings Rig::begin(std::string_view workflow, std::string_view parameters, Value memo) {
  workflow_ = find_workflow(workflow);
  parameters_ = read_yaml_value(parameters, "parameters").as_map();
  first_memo_ = std::move(memo);
  stages_.clear();
  calls_ = {};
  warnings_.clear();
  return drive(true);
}

Strings Rig::drive(bool from_the_start) {
  trace_.clear();
  error_.clear();
  const auto ask = [this](const Value& memo, const StageResult* previous) {
    return take(workflow_({.topology = topology_,
                           .parameters = parameters_,
                           .memo = memo,
                           .previous = previous,
                           .subgraph_retries = subgraph_retries}));
  };
  for (bool more = !from_the_start || ask(first_memo_, nullptr); more;) {
    const std::optional<std::string> error = run_stage();
    if (!error) break;
    const StageResult result{stages_.back(), tasks_, *error};
    more = ask(memo_, &result);
  }
  return trace_;
}

bool Rig::take(Step step) {
  if (step.change.blueprint_id) blueprint_ = std::stoi(*step.change.blueprint_id);
  if (step.change.plan) step.change.plan = decode_plan(as_stored(encode(*step.change.plan)));
  topology_ = apply_change(topology_, std::move(step.change));
  error_ = step.error;
  restart_ = step.restart_on_resume;
  if (!step.graph) return false;
  memo_ = as_stored(step.memo);
  stages_.push_back(decode_task_graph(as_stored(encode(*step.graph))));
  tasks_.assign(stages_.back().size(), {});
  return true;
}

/// The stage's error; nothing if it was cancelled.
std::optional<std::string> Rig::run_stage() {
  const TaskGraph& graph = stages_.back();
  const auto blocks = [this](TaskId id) {
    return tasks_[id].state == State::not_run || tasks_[id].state == State::failed;
  };
  Strings errors;
  for (TaskId id = 0; id < graph.size(); ++id) {
    const Task& task = graph[id];
    if (tasks_[id].state != State::not_run || std::ranges::any_of(task.after, blocks)) continue;
    tasks_[id].state = State::succeeded;
    if (task.only_if_succeeded && tasks_[*task.only_if_succeeded].state != State::succeeded) {
      tasks_[id].state = State::skipped;
    } else if (task.kind == Task::Kind::warning) {
      warnings_.push_back(task.name);
    } else if (task.kind == Task::Kind::set_state) {
      InstanceEdits edits{topology_};
      edits[task.instance].state = task.name;
      topology_ = apply_change(topology_, edits.change());
    } else if (task.kind == Task::Kind::operation) {
      if (label(task) == cancel_at_) {
        cancel_at_.clear();
        tasks_[id] = {};
        return std::nullopt;
      }
      tasks_[id] = run_operation(id);
      if (tasks_[id].state == State::failed) errors.push_back(tasks_[id].error);
    }
  }
  return join(errors, "\n");
}

TaskResult Rig::run_operation(TaskId id) {
  const Task& task = stages_.back()[id];
  static_cast<void>(operation_of(task, topology_));
  const std::string name = label(task);
  trace_.push_back(name);
  calls_.set(name, {task, topology_.node_of(topology_.at(task.instance)).properties, blueprint_,
                    stages_.size() - 1, id});
  if (failures_[name]-- <= 0) return {.state = State::succeeded, .result = results_.get(name)};
  return {.state = task.tolerance == Task::Tolerance::none ? State::failed : State::tolerated,
          .error = name + " failed"};
}

std::string Rig::label(const Task& task) const {
  std::string subject = name_of(topology_.at(task.instance));
  if (task.link) subject += (task.on_target ? "<" : ">") + name_of(topology_.at(task.link->target));
  return subject + " " + split(task.name, ".").back();
}

}  // namespace tutti::test
