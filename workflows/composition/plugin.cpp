#include "workflows/composition/plugin.hpp"

#include <utility>

#include "core/error.hpp"
#include "workflows/composition/child_execution.hpp"
#include "workflows/composition/executors.hpp"
#include "workflows/graph/deployment_operation.hpp"

namespace tutti {
namespace {

/// The manager would refuse the same request again.
Executor with_final_refusals(Executor executor) {
  return [run = std::move(executor)](OperationContext& context) {
    try {
      return run(context);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::unavailable) throw;
      return Outcome::fatal(error.what());
    }
  };
}

}  // namespace

Plugin composition_plugin(Manager& manager) {
  Plugin plugin{.name = "composition"};
  const auto add = [&](const std::string& module, const composition::Actions& actions) {
    for (const auto& entry : actions) {
      const composition::Action action = entry.second;
      plugin.executors.set("cloudify_types." + module + "." + entry.first,
                           with_final_refusals([&manager, action](OperationContext& context) {
                             composition::Attempt attempt{manager, context};
                             return action(attempt);
                           }));
    }
  };
  add("blueprint", composition::blueprint_actions());
  add("component", composition::component_actions());
  add("shared_resource", composition::shared_resource_actions());
  plugin.executors.set(uninstall_children_task,
                       with_final_refusals([&manager](OperationContext& context) {
                         return composition::uninstall_children(manager, context);
                       }));
  return plugin;
}

}  // namespace tutti
