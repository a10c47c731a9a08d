#pragma once

#include "engine/tosca/catalog.hpp"

namespace tutti::tosca {

/// Reads every data type into the catalog and into the plan's `value_types`.
void read_data_types(Context& context);

}  // namespace tutti::tosca
