#pragma once

#include <string>
#include <vector>

#include "engine/tosca/service.hpp"

// Which nodes and capabilities fit a requirement, as far as types can tell.

namespace tutti::tosca {

/// A requirement's definition, as its assignment narrows it. Each part may be absent.
struct Wanted {
  std::string name;
  const Type* source = nullptr;
  const Type* node = nullptr;
  const Type* capability = nullptr;
  std::string capability_name;
  const Type* relationship = nullptr;
  std::vector<Item> filters;

  [[nodiscard]] bool names_capability() const {
    return capability != nullptr || !capability_name.empty();
  }
  /// "a node of type Database with a capability of type Endpoint"
  [[nodiscard]] std::string describe() const;
};

struct Fit {
  std::string capability;  ///< The target's that fits best; empty if none does.
  std::string objection;   ///< Why the two ends or the relationship do not admit one another.
};

[[nodiscard]] Fit fit(const Wanted& wanted, const Type& target);

}  // namespace tutti::tosca
