#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// What a workflow changes in a deployment between two of its stages.
struct TopologyChange {
  std::optional<Plan> plan;
  std::optional<std::string> blueprint_id;  ///< Where scripts and resources come from, from now on.

  /// New instances, and ones that replace those with the same id, state included. Runtime
  /// properties are kept.
  std::vector<Instance> saved;
  Strings removed;

  bool adopts_update = false;  ///< The plan is an update's target, and is there to stay.
};

}  // namespace tutti
