#pragma once

#include "core/ordered_map.hpp"
#include "plugins/sdk/outcome.hpp"
#include "workflows/composition/attempt.hpp"

namespace tutti::composition {

using Action = Outcome (*)(Attempt&);
/// By the last part of the task's name.
using Actions = OrderedMap<Action>;

[[nodiscard]] Actions blueprint_actions();
[[nodiscard]] Actions component_actions();
[[nodiscard]] Actions shared_resource_actions();

}  // namespace tutti::composition
