#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// The service's `substitution_mappings`, once all that they name has been read.
void read_mapping(Service& service, const Context& context);

}  // namespace tutti::tosca
