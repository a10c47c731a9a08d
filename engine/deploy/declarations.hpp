#pragma once

#include <vector>

#include "engine/deploy/refusal.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

// Properties whose values come from calls, held against their declarations as soon as they are
// known.

namespace tutti {

/// Among a capability's `declarations`: its default is how many requirements may lead there.
inline constexpr const char* occurrences_key = "tosca.occurrences";

/// Once inputs are bound. A property that they leave without a value takes its default.
void check_declared(Plan& plan, Refusal& refusal);

/// Those that differ from instance to instance. Throws Rejection.
void check_declared(const Plan& plan, const std::vector<Instance>& instances);

}  // namespace tutti
