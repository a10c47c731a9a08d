#pragma once

#include <vector>

#include "engine/deploy/refusal.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

// Properties, operations' inputs and counts that come from calls, held against their declarations
// as soon as they are known.

namespace tutti {

/// Once inputs are bound, and while requirements are still open: the counts that they give.
void check_counts(const Plan& plan, Refusal& refusal);

/// Evaluates the properties that need only inputs, and fills in their defaults, so that whatever
/// reads one sees those. Faults are left for check_declared.
void settle_from_inputs(Plan& plan);

/// Once inputs are bound. A property that they leave without a value takes its default.
void check_declared(Plan& plan, Refusal& refusal);

/// Those that differ from instance to instance. Throws Rejection.
void check_declared(const Plan& plan, const std::vector<Instance>& instances);

}  // namespace tutti
