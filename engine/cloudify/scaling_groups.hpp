#pragma once

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/placement.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// Fills in the plan's policies and the scaling groups that they make of its groups.
void read_scaling_groups(const Sections& sections, const Placement& placement, Calls& calls,
                         Plan& plan);

}  // namespace tutti::cloudify
