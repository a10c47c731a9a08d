#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Policies are checked and kept in the plan, but nothing enforces them.
void read_groups_and_policies(Service& service, const Context& context);

/// Those of a policy or of a policy type.
void check_triggers(const Item& triggers, const Context& context);

}  // namespace tutti::tosca
