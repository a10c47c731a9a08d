#include "engine/tosca/workflows.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/reading/dependencies.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/filters.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// Where an activity names its state, operation or workflow.
Item subject_of(const Item& activity) {
  if (!activity.is_map() || activity.name() == "set_state") return activity;
  return activity.required(activity.name() == "call_operation" ? "operation" : "workflow");
}

/// The states of 2.0 are each profile's own, so there only a near miss is doubted.
void check_state(const std::string& state, const Item& written) {
  static const Strings known{"initial",    "creating", "created", "configuring",
                             "configured", "starting", "started", "stopping",
                             "stopped",    "deleting", "deleted", "error"};
  if (contains(known, state)) return;
  const std::string hint = did_you_mean(state, known);
  if (is_2(written) && hint.empty()) return;
  written.tolerate("state " + state, fmt::format("'{}' is no state of the lifecycle", state), hint);
}

class WorkflowReader {
 public:
  WorkflowReader(Service& service, const Item& written, reading::Dependencies& inlining,
                 const Context& context)
      : service_{service},
        written_{written},
        inputs_{service.workflow_inputs.at(written.name())},
        inlining_{inlining},
        context_{context} {}

  Workflow read() {
    Workflow workflow{.parameters = to_parameters(inputs_, context_.plan),
                      .description = description_of(written_)};
    service_.use(inputs_, {});
    if (const Item clause = written_["precondition"])
      workflow.preconditions.push_back({.clause = condition(clause, {.parameters = &inputs_})});
    for (const Item& item : written_["preconditions"].items()) {
      check_keys(item, {"target", "target_relationship", "condition"});
      const Target target = read_target(item.required("target"), item["target_relationship"]);
      if (item["condition"])
        workflow.preconditions.push_back(
            {target.name, target.relationship, condition_on(target, item["condition"])});
    }
    const std::vector<Item> steps = written_["steps"].members();
    for (const Item& item : steps) workflow.steps.set(std::string{item.name()}, read_step(item));
    reading::Dependencies order{workflow.steps.keys()};
    for (const Item& item : steps) {
      WorkflowStep& step = workflow.steps.at(item.name());
      step.on_success = read_next(item, "on_success", workflow, order);
      step.on_failure = read_next(item, "on_failure", workflow, order);
    }
    static_cast<void>(order.order("steps"));
    for (const Item& item : written_["outputs"].members()) {
      const Item path = item.is_map() ? item["mapping"] : item;
      if (path.items().empty()) continue;
      workflow.outputs.set(std::string{item.name()}, read_value(path, context_).as_list());
      service_.attribute_paths.push_back({path, {.self_varies = true}});
    }
    return workflow;
  }

 private:
  struct Target {
    std::string name;
    std::string relationship;
    Scope scope;
    std::vector<const Interfaces*> interfaces;  ///< Of each node or link; empty if not known.
    std::vector<const Features*> features;      ///< Likewise.
  };

  /// An attribute that nothing declares reads as null, so its test would quietly fail.
  Value condition_on(const Target& target, const Item& written) {
    for (const Item& tested : attributes_tested(written)) {
      const std::string name{tested.name()};
      const auto has_it = [&](const Features* features) {
        return features->attributes.contains(name) || features->properties.contains(name);
      };
      if (target.features.empty() || std::ranges::any_of(target.features, has_it)) continue;
      tested.key().tolerate("attribute " + name,
                            fmt::format("the target '{}' has no attribute '{}'", target.name, name),
                            did_you_mean(name, target.features.front()->attributes.keys()));
    }
    return condition(written, target.scope);
  }

  Value condition(const Item& written, const Scope& scope) {
    service_.use(written, scope);
    return read_condition(written, context_);
  }

  [[nodiscard]] std::vector<const NodeTemplate*> nodes_in(const std::string& name) const {
    std::vector<const NodeTemplate*> nodes;
    std::set<std::string_view> seen;
    for (std::vector<const std::string*> left{&name}; !left.empty();) {
      const std::string& next = *left.back();
      left.pop_back();
      if (!seen.insert(next).second) continue;
      if (const NodeTemplate* node = service_.nodes.find(next)) {
        nodes.push_back(node);
        continue;
      }
      for (const std::string& member : service_.groups.get(next).members) left.push_back(&member);
    }
    written_.grow_plan(seen.size());
    return nodes;
  }

  [[nodiscard]] Target read_target(const Item& written, const Item& requirement) const {
    Target target{written.text().value_or(""),
                  requirement.text().value_or(""),
                  {.parameters = &inputs_, .self_varies = true}};
    const NodeTemplate* node = service_.nodes.find(target.name);
    if (node == nullptr && written.is_string() && !service_.groups.contains(target.name)) {
      written.unknown("node or group", target.name, service_.nodes);
    } else if (!requirement) {
      for (const NodeTemplate* each : nodes_in(target.name)) {
        if (!each->is_complete()) continue;
        target.interfaces.push_back(&*each->interfaces);
        target.features.push_back(&each->type->features);
      }
      if (node != nullptr) target.scope = {.node = node, .parameters = &inputs_};
    } else if (node == nullptr) {
      requirement.key().error("only a node has a 'target_relationship'");
    } else {
      Strings assigned;
      for (const Link* link : node->links) {
        assigned.push_back(link->name);
        if (link->name != target.relationship) continue;
        target.interfaces.push_back(&*link->interfaces);
        if (link->type != nullptr) target.features.push_back(&link->type->features);
      }
      if (target.interfaces.empty() && node->is_complete())
        requirement.unknown("requirement", target.relationship, assigned);
    }
    return target;
  }

  WorkflowStep read_step(const Item& written) {
    check_keys(
        written,
        {"target", "target_relationship", "filter", "activities", "on_success", "on_failure"},
        {"operation_host"});
    const Target target = read_target(written["target"], written["target_relationship"]);
    WorkflowStep step{.target = target.name,
                      .relationship = target.relationship,
                      .filter = condition_on(target, written["filter"])};
    step.host = written["operation_host"]
                    .one_of({"SOURCE", "TARGET", "SELF", "HOST", "ORCHESTRATOR"})
                    .value_or("");
    for (const Item& item : named_items(written.required("activities"))) {
      StepActivity& activity = step.activities.emplace_back(read_activity(item, context_));
      service_.use(item["inputs"], target.scope);
      if (activity.name.empty()) continue;
      if (activity.kind != "inline") static_cast<void>(written.required("target"));
      if (activity.kind == "set_state") check_state(activity.name, item);
      if (activity.kind == "call_operation") resolve_operation(activity, item, target);
      if (activity.kind != "inline") continue;
      if (const auto inner = service_.workflow_inputs.position_of(activity.name)) {
        inlining_.add(service_.workflow_inputs.position_of(written_.name()).value_or(0), *inner,
                      "inlines", item);
        check_inlined_inputs(activity, item);
      } else if (!is_among(activity.name, {"deploy", "undeploy", "install", "uninstall"})) {
        subject_of(item).unknown("workflow", activity.name, service_.workflow_inputs);
      }
    }
    return step;
  }

  void check_inlined_inputs(const StepActivity& activity, const Item& written) const {
    const Definitions& declared = service_.workflow_inputs.at(activity.name);
    const auto doubt = [](const Item& place, const std::string& message, const std::string& hint) {
      place.tolerate(message, message, hint);
    };
    const auto subject = [&](const std::string& name) {
      return fmt::format("input '{}' of workflow '{}'", name, activity.name);
    };
    for (const Item& item : written["inputs"].members()) {
      const std::string name = key_of(item);
      const Definition* input = declared.find(name);
      Value value = activity.inputs.get(name);
      if (input == nullptr) {
        doubt(item.key(), subject(name) + " is not declared", did_you_mean(name, declared.keys()));
      } else if (!value.is_null()) {
        for (const Problem& problem :
             check_schema(value, input->schema, context_.plan, subject(name)))
          doubt(item, problem.message, problem.hint);
      }
    }
    for (const auto& [name, input] : declared) {
      if (input.required && !input.has_value() && activity.inputs.get(name).is_null())
        doubt(written, subject(name) + " is required, but has no value", "");
    }
  }

  /// Gives the activity the operation's name in the plan. One member of a group must have it.
  void resolve_operation(StepActivity& activity, const Item& written, const Target& target) const {
    const std::string operation{last_part(activity.name)};
    const std::string wanted = activity.name.substr(0, activity.name.rfind('.'));
    Strings known;
    for (const Interfaces* interfaces : target.interfaces) {
      const std::optional<std::string> name =
          find_interface(*interfaces, wanted, written, context_);
      const Interface& interface = interfaces->get(name.value_or(""));
      if (const OperationDefinition* definition = interface.operations.find(operation);
          definition != nullptr && name) {
        activity.name = plan_name_of(*name, *interfaces) + "." + operation;
        return check_inputs(activity, written, inputs_of(interface, *definition));
      }
      for (const auto& [key, each] : known.empty() ? *interfaces : Interfaces{}) {
        for (const auto& entry : each.operations) known.push_back(key + "." + entry.first);
      }
    }
    if (!target.interfaces.empty()) subject_of(written).unknown("operation", activity.name, known);
  }

  void check_inputs(StepActivity& activity, const Item& written, Definitions declared) const {
    for (const Item& item : written["inputs"].members()) {
      Definition* input = declared.find(key_of(item));
      if (input == nullptr) {
        if (is_2(item)) item.key().unknown("input", item.name(), declared);
        continue;
      }
      assign(*input, item, Role::input, context_);
      activity.inputs.set(key_of(item), input->value);
      const auto call = as_written_call(item);
      const Definition* given = call && call->name == "get_input" && call->arguments.is_string()
                                    ? inputs_.find(call->arguments.text().value_or(""))
                                    : nullptr;
      if (given != nullptr && !given->required && !given->has_value() && input->required &&
          is_2(item))
        item.error(
            fmt::format("input '{}' is required, but is given one that is optional", item.name()));
    }
    for (const auto& [name, input] : declared) {
      if (input.required && !input.has_value() && is_2(written))
        written.error(
            fmt::format("the call of '{}' lacks the required input '{}'", activity.name, name));
    }
  }

  static Strings read_next(const Item& step, std::string_view key, const Workflow& workflow,
                           reading::Dependencies& order) {
    OrderedMap<bool> names;
    for (const Item& item : one_or_more(step[key])) {
      const std::optional<std::string> name = item.text();
      const auto next = name ? workflow.steps.position_of(*name) : std::nullopt;
      if (name && !next) item.unknown("step", *name, workflow.steps);
      if (!next || names.contains(*name)) continue;
      order.add(workflow.steps.position_of(step.name()).value_or(0), *next, "leads to", item);
      names.set(*name, true);
    }
    return names.keys();
  }

  Service& service_;
  const Item& written_;
  const Definitions& inputs_;
  reading::Dependencies& inlining_;
  const Context& context_;
};

}  // namespace

StepActivity read_activity(const Item& written, const Context& context) {
  const Strings kinds{"set_state", "call_operation", "delegate", "inline"};
  StepActivity activity{.kind = std::string{written.name()}};
  if (!contains(kinds, activity.kind)) {
    written.key().unknown("activity", activity.kind, kinds);
    return activity;
  }
  if (!written) written.error(fmt::format("'{}' needs a value", activity.kind));
  if (activity.kind != "set_state" && written.is_map())
    check_keys(written, {activity.kind == "call_operation" ? "operation" : "workflow", "inputs"});
  activity.name = subject_of(written).text().value_or("");
  for (const Item& item : written["inputs"].members())
    activity.inputs.set(key_of(item), read_value(item, context));
  return activity;
}

void read_workflows(Service& service, const Context& context) {
  const std::vector<Item> workflows = section(service.written["workflows"]);
  for (const Item& item : workflows) {
    check_keys(item, {"inputs", "steps", "implementation", "outputs"}, {"preconditions"},
               {"precondition"});
    Definitions& inputs = service.workflow_inputs[item.name()];
    for (const Item& input : item["inputs"].members()) {
      if (input.expect(Value::Kind::map)) define_in_full(inputs, input, Role::input, context);
    }
  }
  reading::Dependencies inlining{service.workflow_inputs.keys()};
  for (const Item& item : workflows) {
    if (const Item implementation = item["implementation"]) {
      if (item["steps"])
        implementation.key().error("a workflow has 'steps' or an 'implementation', not both");
      implementation.key().warn(fmt::format(
          "workflow '{}' is written in another language, and is left out", item.name()));
      continue;
    }
    service.workflows.set(std::string{item.name()},
                          WorkflowReader{service, item, inlining, context}.read());
  }
  static_cast<void>(inlining.order("workflows"));
}

}  // namespace tutti::tosca
