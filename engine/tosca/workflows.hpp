#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

void read_workflows(Service& service, const Context& context);

/// The grammar of one activity, whose key is its kind. Its name stays as written.
[[nodiscard]] StepActivity read_activity(const Item& written, const Context& context);

}  // namespace tutti::tosca
