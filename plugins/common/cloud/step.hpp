#pragma once

#include <string_view>

#include "plugins/common/cloud/attempt.hpp"
#include "plugins/common/cloud/options.hpp"

namespace tutti::cloud {

/// An attempt with its inputs at hand. A plugin derives from it, and adds its cloud's client.
struct Step {
  explicit Step(Attempt& current)
      : attempt{current}, context{current.context}, inputs{context.inputs()} {}

  Attempt& attempt;
  OperationContext& context;
  const Options inputs;
};

/// Its runtime properties.
[[nodiscard]] inline Options state_of(InstanceContext& instance) {
  return Options{instance.runtime_properties()};
}

/// For a reply's list, which some clouds leave out when it is empty.
[[nodiscard]] inline List items_of(const Value& list) {
  return list.is_list() ? list.as_list() : List{};
}

}  // namespace tutti::cloud
