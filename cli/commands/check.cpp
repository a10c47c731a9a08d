// The commands that read a blueprint and change nothing.

#include <fmt/format.h>

#include "cli/client/blueprints.hpp"
#include "cli/commands/commands.hpp"
#include "cli/local/executors.hpp"
#include "cli/local/setup.hpp"
#include "cli/local/source.hpp"
#include "cli/local/values.hpp"
#include "cli/parser.hpp"
#include "cli/views/diagnostics.hpp"
#include "cli/views/plan.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/model/normal_form.hpp"
#include "workflows/manager/parse_options.hpp"

namespace tutti::cli {
namespace {

struct Checked {
  std::optional<Plan> plan;
  Map inputs;
  Diagnostics diagnostics;
};

ParseResult parse(const Arguments& arguments) {
  const Source source{arguments.path, arguments.main_file};
  const Registry registry = load_registry(arguments, {});
  ParseOptions options = parse_options(import_settings(arguments), registry, import_cache());
  if (!source.is_archive()) return parse_blueprint(source.main_file(), options);
  options.root = source.folder();
  options.packaged = arguments.main_file.empty();
  ParseResult result = parse_blueprint(source.main_file(), options);
  result.diagnostics = source.with_own_paths(std::move(result.diagnostics));
  return result;
}

void add(Diagnostics& diagnostics, const Diagnostics& more) {
  diagnostics.insert(diagnostics.end(), more.begin(), more.end());
}

/// Runs `step`, and keeps what it throws as diagnostics.
void collect(Diagnostics& diagnostics, const std::function<void()>& step) {
  try {
    step();
  } catch (const Rejection& rejection) {
    add(diagnostics, rejection.diagnostics());
  } catch (const Error& error) {
    diagnostics.push_back({.message = error.what()});
  }
}

Checked check(const Arguments& arguments) {
  Checked checked;
  collect(checked.diagnostics, [&] {
    ParseResult parsed = parse(arguments);
    checked.plan = std::move(parsed.plan);
    checked.diagnostics = std::move(parsed.diagnostics);
  });
  collect(checked.diagnostics, [&] {
    const GivenValues given{arguments.inputs};
    if (!checked.plan) return;
    const auto type_of_input = [&](const std::string& name) {
      const Parameter& input = checked.plan->inputs.get(name);
      return type_of(Map{{"type", input.type}, {"item_type", input.item_type}});
    };
    checked.inputs =
        given.typed(type_of_input, [&] { return checked.plan->dialect.starts_with("tosca"); });
    // Binding finds these problems too, beside the inputs that are missing.
    if (!arguments.deploy) add(checked.diagnostics, check_inputs(*checked.plan, checked.inputs));
  });
  return checked;
}

/// Ids are counted, so that every run shows the same choice of `all_to_one` targets.
Topology with_instances(Plan plan) {
  std::vector<Instance> instances =
      expand(plan, [count = 0]() mutable { return fmt::format("{:06}", ++count); });
  return {std::move(plan), std::move(instances)};
}

Topology deployed(Checked checked, const Arguments& arguments) {
  return with_instances(
      bind_inputs(std::move(*checked.plan), checked.inputs,
                  {.runtime_only_evaluation = arguments.runtime_only_evaluation}));
}

/// Without what only inputs can settle: its checks, and which instances of a target it chooses.
void loosen(Node& node) {
  node.declarations = node.count_declarations = {};
  node.input_declarations = {};
  for (auto& entry : node.capabilities) entry.second.declarations = {};
  for (Relationship& relationship : node.relationships) {
    relationship.count = relationship.target_index = relationship.filter = {};
    relationship.allocation = {};
  }
}

/// As deployed if the inputs allow. Otherwise a count that needs an input is taken to be 1.
Topology sketched(Checked checked, const Arguments& arguments) {
  try {
    return deployed(checked, arguments);
  } catch (const Rejection&) {
    const auto settle = [](const std::string& name, InstanceCount& count) {
      if (!count.current.is_integer()) {
        print_warning(fmt::format("the number of '{}' depends on inputs; 1 is shown", name));
      }
      count = {.current = count.current.is_integer() ? count.current : Value{1}};
    };
    for (auto& [name, node] : checked.plan->nodes) {
      settle(name, node.count);
      loosen(node);
    }
    for (auto& [name, group] : checked.plan->scaling_groups) settle(name, group.count);
    return with_instances(std::move(*checked.plan));
  }
}

}  // namespace

int validate(const Arguments& arguments) {
  const Checked checked = check(arguments);
  const bool valid = !has_errors(checked.diagnostics);
  print_diagnostics(checked.diagnostics);
  if (arguments.json) {
    out().print_json(Map{{"valid", valid}, {"diagnostics", to_value(checked.diagnostics)}});
  } else if (valid) {
    const std::size_t warnings = checked.diagnostics.size();
    out().print(fmt::format("{} is valid: {}{}", arguments.path,
                            count_of(checked.plan->nodes.size(), "node"),
                            warnings > 0 ? ", " + count_of(warnings, "warning") : ""));
  }
  return valid ? exit_success : exit_failure;
}

int plan(const Arguments& arguments) {
  Checked checked = check(arguments);
  if (has_errors(checked.diagnostics)) throw Rejection{checked.diagnostics};
  print_diagnostics(checked.diagnostics);
  if (arguments.json && !arguments.deploy) {
    out().print_json(normal_form(*checked.plan));
    return exit_success;
  }
  const Topology topology = (arguments.deploy ? deployed : sketched)(std::move(checked), arguments);
  if (arguments.json) {
    out().print_json(normal_form(topology));
  } else {
    out().print(arguments.dot ? plan_as_dot(topology) : plan_as_text(topology));
  }
  return exit_success;
}

}  // namespace tutti::cli
