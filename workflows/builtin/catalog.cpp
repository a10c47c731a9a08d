#include "workflows/builtin/catalog.hpp"

#include <fmt/format.h>

#include "core/ordered_map.hpp"
#include "core/text.hpp"
#include "engine/model/tosca.hpp"
#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/score.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/steps.hpp"
#include "workflows/builtin/workflows.hpp"

namespace tutti {
namespace {

constexpr std::string_view package = "cloudify.plugins.workflows.";

const OrderedMap<Phases>& catalog() {
  static const OrderedMap<Phases> workflows{
      {"install", builtin::install()},
      {"uninstall", builtin::uninstall()},
      {"reinstall", builtin::reinstall()},
      {"rollback", builtin::rollback()},
      {"execute_operation", builtin::execute_operation()},
      {"start", builtin::start()},
      {"stop", builtin::stop()},
      {"restart", builtin::restart()},
      {"pull", builtin::pull()},
      {"check_status", builtin::check_status()},
      {"check_drift", builtin::check_drift()},
      {"auto_heal_reinstall_node_subgraph", builtin::heal()},
      {"heal", builtin::heal()},
      {"scale_entity", builtin::scale()},
      {"scale", builtin::scale()},
      {"update", builtin::update()},
  };
  return workflows;
}

}  // namespace

WorkflowFunction find_workflow(std::string_view task) {
  if (task.starts_with(steps_task_prefix)) {
    return [name = std::string{task.substr(steps_task_prefix.size())}](const WorkflowState& state) {
      return advance_steps(name, state);
    };
  }
  const Phases* phases = task.starts_with(package) ? catalog().find(task.substr(package.size()))
                                                   : builtin::find_score_workflow(task);
  if (phases == nullptr) return {};
  return [phases](const WorkflowState& state) { return advance(*phases, state); };
}

std::string why_unsupported(std::string_view task) {
  if (!task.starts_with(package)) {
    return fmt::format("it is implemented by '{}', and Tutti runs only the built-in workflows",
                       task);
  }
  const std::string_view name = task.substr(package.size());
  if (name == "install_new_agents" || name == "validate_agents") {
    return "it manages Cloudify's agents, and Tutti has none: it reaches hosts over SSH";
  }
  const std::string hint = did_you_mean(name, catalog().keys());
  return fmt::format("there is no built-in workflow '{}'{}{}", name, hint.empty() ? "" : "; ",
                     hint);
}

TaskGraph install_graph(const Topology& topology) {
  return bring_up(topology, all_instances(topology));
}

}  // namespace tutti
