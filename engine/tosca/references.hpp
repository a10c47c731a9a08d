#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Checks what the service's calls and output mappings name: inputs, nodes, TOSCA paths, properties
/// and the keys inside them. Of what lies beyond an open requirement nothing is said.
void check_references(const Service& service, const Context& context);

}  // namespace tutti::tosca
