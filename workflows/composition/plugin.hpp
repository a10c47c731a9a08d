#pragma once

#include <string_view>

#include "plugins/sdk/registry.hpp"

namespace tutti {

class Manager;

/// The executors of the nodes that stand for other deployments: Component, ServiceComponent,
/// SharedResource and Blueprint. They call the manager, which must outlive them.
[[nodiscard]] Plugin composition_plugin(Manager& manager);

/// For whoever has no manager to ask.
[[nodiscard]] inline bool is_composition_task(std::string_view task) {
  return task.starts_with("cloudify_types.component.") ||
         task.starts_with("cloudify_types.shared_resource.") ||
         task.starts_with("cloudify_types.blueprint.");
}

}  // namespace tutti
