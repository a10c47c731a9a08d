#pragma once

#include <vector>

#include "engine/tosca/catalog.hpp"

namespace tutti::tosca {

/// Fills in everything that the catalog holds.
void read_types(Context& context);

/// The features of `type`, as the definition of a capability or a requirement narrows them.
[[nodiscard]] Features refined(const Type* type, const std::vector<Item>& refinements,
                               const Context& context);

}  // namespace tutti::tosca
