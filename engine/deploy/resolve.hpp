#pragma once

#include "engine/deploy/refusal.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// Evaluates the calls that need no more than `plan.input_values`, and turns the instance counts
/// into integers and the labels' values into strings.
void resolve_calls(Plan& plan, Refusal& refusal);

}  // namespace tutti
