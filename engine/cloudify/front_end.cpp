#include "engine/cloudify/front_end.hpp"

#include <utility>

#include <fmt/format.h>

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/deployment_settings.hpp"
#include "engine/cloudify/groups.hpp"
#include "engine/cloudify/imports.hpp"
#include "engine/cloudify/inputs.hpp"
#include "engine/cloudify/outputs.hpp"
#include "engine/cloudify/plugins.hpp"
#include "engine/cloudify/scaling_groups.hpp"
#include "engine/cloudify/templates.hpp"
#include "engine/cloudify/workflows.hpp"

namespace tutti::cloudify {

// Reads each section after those that it may name.
Plan read_plan(reading::Files& files, const ParseOptions& options) {
  Report& report = files.report();
  Imports imports{options, files};
  imports.load();

  const Sections sections = merge_sections(imports.units());
  report.allow_for_nodes(sections.node_templates.size());
  Calls calls;
  Plan plan{.dialect = fmt::format("{}{}", version_prefix, report.minor_version),
            .description = sections.description.since(2).text().value_or(""),
            .metadata = sections.metadata.map(),
            .deployment_settings = read_deployment_settings(sections.deployment_settings, calls),
            .namespaces = imports.namespaces()};

  DataTypes data_types{sections.data_types};
  plan.data_types = data_types.to_parameters();
  plan.inputs = read_inputs(sections.inputs, data_types, plan.data_types, calls);
  plan.plugins = read_plugins(sections.plugins, data_types);

  for (const Unit& unit : imports.units()) check_import_properties(unit);

  Implementations implementations{plan.plugins, plan.namespaces, options};
  InterfaceReader interfaces{data_types, implementations, calls};
  const Types node_types = read_node_types(sections.node_types, data_types, interfaces);
  const Types relationship_types =
      read_relationship_types(sections.relationships, data_types, interfaces);
  Templates templates =
      read_templates(sections.node_templates, node_types, relationship_types, interfaces, calls);
  plan.nodes = std::move(templates.nodes);

  read_groups(sections, data_types, plan);
  read_scaling_groups(sections, templates.placement, calls, plan);
  for (const auto& [name, written] : sections.workflows) {
    plan.workflows.set(name, read_workflow(written, data_types, implementations));
  }
  read_outputs(sections, calls, plan);
  if (!report.lacks_definitions) calls.check(plan, sections.inputs);
  return plan;
}

}  // namespace tutti::cloudify
