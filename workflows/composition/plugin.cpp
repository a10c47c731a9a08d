#include "workflows/composition/plugin.hpp"

#include "core/error.hpp"
#include "workflows/composition/executors.hpp"

namespace tutti {

Plugin composition_plugin(Manager& manager) {
  Plugin plugin{.name = "composition"};
  const auto add = [&](const std::string& module, const composition::Actions& actions) {
    for (const auto& entry : actions) {
      const composition::Action action = entry.second;
      plugin.executors.set("cloudify_types." + module + "." + entry.first,
                           [&manager, action](OperationContext& context) {
                             try {
                               composition::Attempt attempt{manager, context};
                               return action(attempt);
                             } catch (const Error& error) {
                               // The manager would refuse the same request again.
                               if (error.kind() == Error::Kind::unavailable) throw;
                               return Outcome::fatal(error.what());
                             }
                           });
    }
  };
  add("blueprint", composition::blueprint_actions());
  add("component", composition::component_actions());
  add("shared_resource", composition::shared_resource_actions());
  return plugin;
}

}  // namespace tutti
