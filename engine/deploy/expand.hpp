#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// Makes the part of an instance's id that follows the node's name. Tests pass a counter.
using SuffixSource = std::function<std::string()>;

/// Six random letters and digits.
[[nodiscard]] std::string random_suffix();

/// The instances of a bound plan, and their links. Throws Rejection.
[[nodiscard]] std::vector<Instance> expand(const Plan& plan,
                                           const SuffixSource& suffix = random_suffix);

/// Which instances go when a count falls. A member's id stands for its group instance.
struct RemovalHints {
  Strings remove_first;
  Strings keep;
};

/// The instances that `plan` calls for, reusing those of `current` that still have a place. These
/// keep their id, index, state and choice of `all_to_one` target; their links are made afresh. This
/// serves both scaling (the same plan with other counts) and updates. Throws Rejection.
[[nodiscard]] std::vector<Instance> reexpand(const Plan& plan, const Topology& current,
                                             const RemovalHints& hints = {},
                                             const SuffixSource& suffix = random_suffix);

}  // namespace tutti
