#pragma once

#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// Fills in the plan's groups, with their policies, and its policy types and triggers.
void read_groups(const Sections& sections, DataTypes& data_types, Plan& plan);

}  // namespace tutti::cloudify
