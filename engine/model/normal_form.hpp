#pragma once

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// What `tutti plan --json` prints.
[[nodiscard]] Value normal_form(const Plan& plan);

/// The same, with the inputs' values and the counts of instances, links and group instances.
[[nodiscard]] Value normal_form(const Topology& topology);

}  // namespace tutti
