#pragma once

#include <cstddef>
#include <string>

#include "core/ordered_map.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// How many of a deployment's instances are in each state.
using StateCounts = OrderedMap<std::size_t>;

/// Which of its availability rules keeps `workflow` from running now, in words; empty if none does.
[[nodiscard]] std::string why_unavailable(const Plan& plan, const Workflow& workflow,
                                          const StateCounts& states);

}  // namespace tutti
