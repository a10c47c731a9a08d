#pragma once

#include "engine/deploy/refusal.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// Turns each open requirement into relationships: mandatory ones first, each to the first
/// candidates that pass its filter, have room, and make no cycle. Inputs must be bound.
void fulfil_requirements(Plan& plan, Refusal& refusal);

}  // namespace tutti
