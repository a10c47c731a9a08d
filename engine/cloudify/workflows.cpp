#include "engine/cloudify/workflows.hpp"

#include <fmt/format.h>

#include "engine/cloudify/inputs.hpp"

namespace tutti::cloudify {
namespace {

Map read_availability_rules(const Item& written) {
  written.since(4).expect_keys({"available", "node_instances_active", "node_types_required"});
  written["available"].expect(Value::Kind::boolean);
  for (const Item& rule : written["node_instances_active"].items())
    static_cast<void>(rule.one_of({"all", "partial", "none"}));
  for (const Item& type : written["node_types_required"].items()) type.expect(Value::Kind::string);
  return written.map();
}

}  // namespace

Workflow read_workflow(const Parts& written, const DataTypes& data_types,
                       Implementations& implementations) {
  Item mapping = written.all.front();
  if (!mapping.is_string()) {
    for (const Item& part : written.all)
      part.expect_keys({"mapping", "parameters", "is_cascading", "availability_rules"});
    mapping = written.required("mapping");
  }
  Workflow workflow{.is_cascading = written["is_cascading"].flag().value_or(false),
                    .availability_rules = read_availability_rules(written["availability_rules"])};
  for (const Item& parameter : written["parameters"].members()) {
    workflow.parameters.set(std::string{parameter.name()},
                            read_parameter(parameter, data_types).declared);
  }

  const Implementation* implementation =
      mapping.text() ? implementations.resolve(mapping) : nullptr;
  if (implementation == nullptr) return workflow;
  workflow.plugin = implementation->plugin;
  workflow.task = implementation->task;
  if (!implementation->script_input.empty()) {
    refuse_script_inputs(*implementation, written["parameters"]);
    workflow.task = script_workflow_task;
    workflow.parameters.set(implementation->script_input, {.default_value = implementation->script,
                                                           .description = "The workflow's script"});
  }
  return workflow;
}

}  // namespace tutti::cloudify
