#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// For one deployment. A scaling group's instance counts as an instance, and being in one as a
/// link.
inline constexpr std::size_t max_instances = 250'000;
inline constexpr std::size_t max_links = 2'000'000;

/// A node or a scaling group, with the numbers of its instances. They are laid out in the order of
/// their parent's, so the k-th is inside instance k / `each` of the parent.
struct Unit {
  /// Where the links of one relationship lead. The instances of the source and of the target are
  /// both cut into `parts` equal runs, and links stay within a run.
  struct Wiring {
    std::size_t target = 0;
    std::size_t parts = 1;
    bool to_one = false;
  };

  std::string_view name;
  const Node* node = nullptr;  ///< Nothing for a group.
  std::optional<std::size_t> parent;
  std::size_t each = 1;
  std::size_t total = 0;
  std::vector<Wiring> wirings;  ///< By relationship.
};

/// The shape of a deployment, worked out before anything is made.
struct Layout {
  std::vector<Unit> units;  ///< The nodes in the plan's order, then the groups.
  std::vector<std::size_t> outermost_first;
};

/// Why a Cloudify relationship can link no instances. The message lacks its subject.
[[nodiscard]] std::optional<Problem> wiring_fault(const Relationship& relationship);

/// Refers to `plan`. Throws Rejection for what cannot be deployed or passes a limit.
[[nodiscard]] Layout lay_out(const Plan& plan);

}  // namespace tutti
