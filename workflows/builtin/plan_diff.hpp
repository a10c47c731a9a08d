#pragma once

#include "core/value.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// How two bound plans differ, as the `steps` of UpdatePreview.
[[nodiscard]] List diff_plans(const Plan& before, const Plan& after);

}  // namespace tutti
