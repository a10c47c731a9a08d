#pragma once

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// Fills in what a blueprint tells others: outputs, capabilities, labels and resource tags.
void read_outputs(const Sections& sections, Calls& calls, Plan& plan);

}  // namespace tutti::cloudify
