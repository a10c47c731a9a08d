#include "workflows/builtin/step_tasks.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/functions/evaluate.hpp"
#include "engine/functions/tosca/operation.hpp"
#include "workflows/graph/step_inputs.hpp"

namespace tutti {
namespace {

using Instances = std::vector<const Instance*>;

/// Groups may hold groups. No target means every node.
Strings nodes_of(const std::string& target, const Plan& plan) {
  if (target.empty()) return plan.nodes.keys();
  Strings names{target};
  for (std::size_t next = 0; next < names.size(); ++next) {
    if (plan.nodes.contains(names[next])) continue;
    for (const std::string& member : plan.groups.get(names[next]).members) {
      if (!contains(names, member)) names.push_back(member);
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !plan.nodes.contains(name); });
  return names;
}

std::string name_of(const Scope& scope) {
  if (!scope.relationship) return scope.self;
  return fmt::format("{} {} {}", scope.source, *scope.relationship, scope.target);
}

Scope scope_of(const Instance& source, const Link& link) {
  return {.source = source.id, .target = link.target, .relationship = link.relationship};
}

/// Each instance of `target`, or each link of its requirement `relationship`.
std::vector<Scope> scopes_of(const std::string& target, const std::string& relationship,
                             const Topology& topology) {
  if (target.empty()) return {Scope{}};
  std::vector<Scope> scopes;
  for (const std::string& node : nodes_of(target, topology.plan())) {
    for (const Instance* instance : topology.instances_of(node)) {
      if (relationship.empty()) scopes.push_back({.self = instance->id});
      for (const Link& link : instance->links) {
        if (!relationship.empty() &&
            topology.relationship_of(*instance, link).name == relationship) {
          scopes.push_back(scope_of(*instance, link));
        }
      }
    }
  }
  return scopes;
}

bool holds(const Value& clause, const Scope& scope, const FlatStep& step, const Topology& topology,
           Environment& environment) {
  try {
    return evaluate(clause, topology, scope, environment).as_bool();
  } catch (const Error& error) {
    throw Error{error.kind(), fmt::format("a condition of {}: {}", step.name, error.what())};
  }
}

bool takes_down(const StepActivity& activity) {
  return activity.kind == "delegate" && contains({"undeploy", "uninstall", "stop"}, activity.name);
}

/// Nothing for a name that is unknown.
LifecycleSteps delegated(const std::string& workflow, const Lifecycle& lifecycle) {
  if (workflow == "deploy" || workflow == "install") return lifecycle.install;
  if (workflow == "undeploy" || workflow == "uninstall") return lifecycle.uninstall;
  const auto changing = [&](const char* before, const char* after) {
    return LifecycleSteps{{.operation = lifecycle.prefix + workflow, .state_before = before},
                          {.state_after = after}};
  };
  if (workflow == "start") return changing("starting", "started");
  return workflow == "stop" ? changing("stopping", "configured") : LifecycleSteps{};
}

void call_operation(const StepActivity& activity, const FlatStep& step, Sequence& sequence,
                    const LinkFilter& chosen) {
  const std::size_t dot = activity.name.rfind('.');
  const std::string operation =
      dot == std::string::npos
          ? sequence.node().short_operation_names.get(activity.name)
          : operation_name(activity.name.substr(0, dot), activity.name.substr(dot + 1));
  Map inputs = activity.inputs;
  if (!step.written->host.empty()) inputs.set(step_host_input, step.written->host);
  Map outputs;
  for (const auto& [name, path] : step.workflow->outputs) outputs.set(name, path);
  if (!outputs.empty()) inputs.set(step_outputs_input, std::move(outputs));

  if (step.written->relationship.empty()) return sequence.run(operation, {}, inputs);
  sequence.run_on_links(
      operation, {}, [&](const Link& link, bool) { return chosen(link); }, inputs);
}

void take_activities(const FlatStep& step, const InstanceIds* passed, Sequence& sequence) {
  const Instance& instance = sequence.instance();
  const std::string& requirement = step.written->relationship;
  if (requirement.empty() && passed != nullptr && !passed->contains(instance.id)) return;
  const LinkFilter chosen = [&](const Link& link) {
    return sequence.node().relationships.at(link.relationship).name == requirement &&
           (passed == nullptr || passed->contains(name_of(scope_of(instance, link))));
  };
  for (const StepActivity& activity : step.activities) {
    if (activity.kind == "call_operation") {
      call_operation(activity, step, sequence, chosen);
    } else if (!requirement.empty()) {
      continue;  // A relationship has no state of its own.
    } else if (activity.kind == "set_state") {
      sequence.follow(
          {{.state_after = activity.name == "initial" ? "uninitialized" : activity.name}});
    } else {
      LifecycleSteps steps = delegated(activity.name, sequence.lifecycle());
      // The state that the instance has now says nothing of the one that earlier steps leave.
      if (sequence.follows_a_state()) {
        for (LifecycleStep& one : steps) one.skipped_in.clear();
      }
      sequence.follow(steps);
    }
  }
}

/// Those of one round run side by side. A group's lifecycle goes node by node.
std::vector<Instances> rounds_of(const FlatStep& step, const Topology& topology) {
  const Strings nodes = nodes_of(step.written->target, topology.plan());
  const auto delegates = [](const StepActivity& one) { return one.kind == "delegate"; };
  std::vector<Instances> rounds;
  if (nodes.size() > 1 && std::ranges::any_of(step.activities, delegates)) {
    Strings ordered;
    for (const Instance* instance : in_dependency_order(topology)) {
      if (!contains(nodes, instance->node) || contains(ordered, instance->node)) continue;
      ordered.push_back(instance->node);
      rounds.push_back(topology.instances_of(instance->node));
    }
    if (std::ranges::any_of(step.activities, takes_down)) std::ranges::reverse(rounds);
    return rounds;
  }
  Instances& all = rounds.emplace_back();
  for (const std::string& node : nodes) {
    for (const Instance* instance : topology.instances_of(node)) all.push_back(instance);
  }
  return rounds;
}

}  // namespace

void check_step(const FlatStep& step, const Plan& plan) {
  if (step.activities.empty()) return;
  const std::string& target = step.written->target;
  if (!target.empty() && !plan.nodes.contains(target) && !plan.groups.contains(target)) {
    throw invalid(
        fmt::format("{}: its target '{}' is neither a node nor a group", step.name, target));
  }
  for (const StepActivity& activity : step.activities) {
    if (activity.kind != "delegate" || !delegated(activity.name, lifecycle_of(plan)).empty())
      continue;
    throw invalid(fmt::format("{}: Tutti takes on deploy, undeploy, start and stop, but not '{}'",
                              step.name, activity.name));
  }
}

std::string unmet_precondition(const FlatStep& step, const Topology& topology,
                               Environment& environment) {
  for (const Precondition& condition : step.preconditions) {
    for (const Scope& scope : scopes_of(condition.target, condition.relationship, topology)) {
      if (condition.clause.is_null() || holds(condition.clause, scope, step, topology, environment))
        continue;
      const std::string& instance = scope.relationship ? scope.source : scope.self;
      return fmt::format("a precondition of {} does not hold{}{}: {}", step.name,
                         instance.empty() ? "" : " for ", instance, clause_text(condition.clause));
    }
  }
  return {};
}

Strings apply_filter(const FlatStep& step, const Topology& topology, Environment& environment) {
  Strings passed;
  for (const Scope& scope : scopes_of(step.written->target, step.written->relationship, topology)) {
    if (holds(step.filter, scope, step, topology, environment)) passed.push_back(name_of(scope));
  }
  return passed;
}

TaskIds add_step_tasks(const FlatStep& step, const InstanceIds* passed, const Topology& topology,
                       GraphDraft& draft, TaskIds after) {
  after = draft.join(std::move(after));
  if (step.activities.empty()) return after;
  for (const Instances& round : rounds_of(step, topology)) {
    TaskIds ends;
    for (const Instance* instance : round) {
      Sequence sequence{draft, topology, *instance, after};
      take_activities(step, passed, sequence);
      for (const TaskId end : sequence.finish()) ends.push_back(end);
    }
    if (!round.empty()) after = draft.join(std::move(ends));
  }
  return after;
}

}  // namespace tutti
