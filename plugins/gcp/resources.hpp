#pragma once

#include <functional>
#include <string>

#include "plugins/gcp/step.hpp"
#include "plugins/sdk/checked_executor.hpp"

// An instance lists the resources that it made or adopted in a runtime property, from before it
// asks for them. So each kind only describes its creation; one deletion and one check serve them
// all.

namespace tutti::gcp {

struct Wanted {
  std::string collection;  ///< Its path.
  std::string name;        ///< Any text. By default the input `name`, or else the instance's id.
  /// All but the name. It is not called for a resource that is adopted.
  std::function<Map()> body;
  /// The runtime properties that it gives, beside `gcp_name`, `self_url` and `gcp_zone`.
  std::function<Map(const Value& object)> properties;
  InstanceContext* owner = nullptr;  ///< By default the instance that the operation runs on.
  bool is_secondary = false;         ///< If so, it gives no runtime properties.
};

/// The name that `provide` will use.
[[nodiscard]] std::string name_for(Step& step, const std::string& given = {});

/// Says so if all the instances of a node would ask for one name. A name that a function gives is
/// judged only when it is asked for.
[[nodiscard]] std::string shared_name_objection(const PlannedOperation& create);

/// Adopts or creates the resource, and gives it once it is ready.
Value provide(Step& step, const Wanted& wanted);

/// The paths of the instance's resources.
[[nodiscard]] Strings resources_of(InstanceContext& instance);

/// Deletes one of them, unless it was adopted.
void release(Step& step, InstanceContext& owner, const std::string& path);

/// Releases all, and erases the runtime properties.
void delete_resources(Step& step);

/// Throws Error unless all are there and working.
void check_resources(Step& step);

}  // namespace tutti::gcp
