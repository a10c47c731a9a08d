#pragma once

#include <string>

#include "engine/model/plan.hpp"
#include "storage/store.hpp"

namespace tutti {

/// bind_inputs, with the secrets, blueprints and deployments that it names looked up within reach.
[[nodiscard]] Plan bind_in_tenant(const Store& store, const Reach& reach, Plan plan,
                                  const Map& inputs, bool runtime_only_evaluation);

}  // namespace tutti
