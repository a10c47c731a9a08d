#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Declares, in each node, the types of the attributes that an output may be mapped to.
void declare_mapped_attributes(Service& service);

}  // namespace tutti::tosca
