#pragma once

#include <string>

#include "core/value.hpp"
#include "engine/model/plan.hpp"

// The types of the attributes that outputs are mapped to, since a shell gives only text.

namespace tutti {

/// The key of an attribute in its node's `attribute_types`. `place` is its path in the
/// runtime properties, less the target's id in that of a relationship.
[[nodiscard]] std::string attribute_key(const Strings& place);

/// What `value` means at `path` in the runtime properties of one of the node's instances. Text that
/// does not spell a value of the type stays text.
[[nodiscard]] Value as_attribute(const Value& value, Strings path, const Node& node,
                                 const Plan& plan);

}  // namespace tutti
