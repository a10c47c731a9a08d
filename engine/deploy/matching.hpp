#pragma once

#include <string>
#include <vector>

#include "engine/functions/evaluator.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

// Relationships that link each source instance to some of the target's, not to all.

namespace tutti {

[[nodiscard]] bool is_selective(const Relationship& relationship);

/// What one link takes of a property of its target's capability.
struct Share {
  std::string name;  ///< Tells it from the target's others.
  double wanted = 0;
  double capacity = 0;

  /// Whether so many instances of the target hold `total` between them.
  [[nodiscard]] bool fits(double total, double instances = 1) const;
};

/// Those that are known already. Throws Error for one that is no number or scalar.
[[nodiscard]] std::vector<Share> shares_of(Evaluator& evaluator, const Parties& link);

/// Adds the links of selective relationships to `instances`, and the hosts that they lead to. A
/// link of `current` stays if it can; a new one goes to the target that has fewest. Throws
/// Rejection.
void match_instances(const Plan& plan, const Topology& current, std::vector<Instance>& instances);

}  // namespace tutti
