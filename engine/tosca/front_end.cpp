#include "engine/tosca/front_end.hpp"

#include <deque>
#include <utility>

#include "engine/model/tosca.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/entity_types.hpp"
#include "engine/tosca/service.hpp"
#include "engine/tosca/substitution.hpp"

namespace tutti::tosca {

Plan read_plan(reading::Files& files, const ParseOptions& options) {
  files.report().allow_for_nodes(0);
  const Package package = load_package(files, options);
  const Item top = package.main().top;
  const Item topology = package.main().topology();
  if (const Item nodes = topology["node_templates"]; nodes.is_map())
    files.report().allow_for_nodes(nodes.node()->entries.size());

  Plan plan{.dialect = dialect_of(version_of(top)),
            .description = description_of(top["description"] ? top : topology)};
  const Catalog catalog{package};
  Context context{options, package, catalog, plan};
  read_types(context);
  if (top["metadata"].is_map()) plan.metadata = top["metadata"].map();

  Service main{topology};
  refuse_empty(topology);
  if (topology) read_service(main, context);
  // The service of an imported file matters only if it can stand in for a node.
  std::deque<Service> others;
  for (const File& file : package.files) {
    if (&file != &package.main() && file.topology()["substitution_mappings"])
      read_service(others.emplace_back(file.topology()), context);
  }
  if (files.report().error_count() > 0) return plan;

  plan.inputs = to_parameters(main.inputs, plan);
  plan.outputs = std::move(main.outputs);
  plan.groups = std::move(main.groups);
  plan.policies = std::move(main.policies);
  plan.workflows = std::move(main.workflows);
  if (!main.obstacle.empty()) plan.obstacles.push_back(main.obstacle);
  add_nodes(main, others, context);
  complete_tosca_plan(plan);
  return plan;
}

}  // namespace tutti::tosca
