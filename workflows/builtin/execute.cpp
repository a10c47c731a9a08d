#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/workflows.hpp"

namespace tutti::builtin {
namespace {

/// A short name that several interfaces share, as `create` is, means the lifecycle's.
std::string full_name(const Progress& progress, const Node& node, const std::string& operation) {
  if (node.operations.contains(operation)) return operation;
  const std::string* full = node.short_operation_names.find(operation);
  return full != nullptr ? *full : progress.lifecycle().prefix + operation;
}

TaskGraph run_everywhere(const Progress& progress, const std::string& operation,
                         std::string_view inputs_parameter, bool ordered) {
  const InstanceIds chosen = selected(progress);
  const Map inputs = progress.arguments().map(inputs_parameter);
  const Order order = requested_order(progress, ordered);
  return build_graph(progress.topology(), order, [&](Sequence& sequence) {
    if (chosen.contains(sequence.instance().id)) {
      sequence.run(full_name(progress, sequence.node(), operation), {}, inputs);
    }
  });
}

TaskGraph run_lifecycle_operation(const Progress& progress, const char* name,
                                  std::string_view inputs_parameter = "operation_parms") {
  return run_everywhere(progress, progress.lifecycle().prefix + name, inputs_parameter, true);
}

bool is_standard_operation(const Lifecycle& lifecycle, const std::string& operation) {
  Strings names{lifecycle.check_status, lifecycle.check_drift};
  for (const LifecycleSteps* steps : {&lifecycle.install, &lifecycle.uninstall}) {
    for (const LifecycleStep& step : *steps) names.push_back(step.operation);
  }
  for (const Remedy* remedy : {&lifecycle.heal, &lifecycle.update}) {
    names.insert(names.end(), remedy->operations.begin(), remedy->operations.end());
  }
  names.push_back(lifecycle.prefix + "pull");
  return contains(names, operation) || contains(names, lifecycle.prefix + operation);
}

/// A plan lists only what is implemented, so a name that it lacks may still be a good one.
void check_exists(Progress& progress, const std::string& operation) {
  std::set<std::string> names;
  for (const auto& [node_name, node] : progress.topology().plan().nodes) {
    if (node.operations.contains(full_name(progress, node, operation))) return;
    for (const auto& [name, definition] : node.operations) names.insert(name);
    for (const auto& [name, full] : node.short_operation_names) names.insert(name);
  }
  const Strings known(names.begin(), names.end());
  const std::string problem = no_such("operation", "node that implements", operation, known);
  if (!is_standard_operation(progress.lifecycle(), operation) &&
      !did_you_mean(operation, known).empty()) {
    throw invalid(problem);
  }
  progress.warn(problem);
}

void check_no_overrides(const Progress& progress, const std::string& operation) {
  const Topology& topology = progress.topology();
  const Strings given = progress.arguments().map("operation_kwargs").keys();
  const InstanceIds chosen = selected(progress);
  for (const Instance& instance : topology.instances()) {
    if (!chosen.contains(instance.id)) continue;
    const Node& node = topology.node_of(instance);
    const Map& declared = node.operations.get(full_name(progress, node, operation)).inputs;
    for (const std::string& input : given) {
      if (!declared.contains(input)) continue;
      throw invalid(fmt::format(
          "parameter 'operation_kwargs': operation '{}' of node '{}' already has the input '{}'; "
          "set allow_kwargs_override to replace it",
          operation, node.name, input));
    }
  }
}

void check_operation(Progress& progress) {
  const std::string operation = progress.arguments().text("operation");
  if (operation.empty()) throw invalid("parameter 'operation' must name the operation to run");
  check_filters(progress);
  check_exists(progress, operation);
  if (!progress.arguments().flag("allow_kwargs_override")) check_no_overrides(progress, operation);
}

TaskGraph run_named_operation(const Progress& progress) {
  return run_everywhere(progress, progress.arguments().text("operation"), "operation_kwargs",
                        false);
}

/// Nothing is stopped that could not be started again.
void check_restart(Progress& progress) {
  check_filters(progress);
  static_cast<void>(progress.arguments().map("start_parms"));
}

}  // namespace

Phases execute_operation() {
  return {{.name = "execute", .prepare = check_operation, .build = run_named_operation}};
}

Phases start() {
  const auto build = [](const Progress& now) { return run_lifecycle_operation(now, "start"); };
  return {{.name = "start", .prepare = check_filters, .build = build}};
}

Phases stop() {
  const auto build = [](const Progress& now) { return run_lifecycle_operation(now, "stop"); };
  return {{.name = "stop", .prepare = check_filters, .build = build}};
}

Phases restart() {
  const auto stop_all = [](const Progress& now) {
    return run_lifecycle_operation(now, "stop", "stop_parms");
  };
  const auto start_all = [](const Progress& now) {
    return run_lifecycle_operation(now, "start", "start_parms");
  };
  return {{.name = "stop", .prepare = check_restart, .build = stop_all},
          {.name = "start", .build = start_all}};
}

Phases pull() {
  const auto build = [](const Progress& now) { return run_lifecycle_operation(now, "pull"); };
  return {{.name = "pull", .prepare = check_filters, .build = build}};
}

}  // namespace tutti::builtin
