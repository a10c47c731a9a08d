#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/entity.hpp"

namespace tutti {

/// What the last names of a path are looked for among, which settles 1.x's ambiguous ones.
enum class Sought { property, attribute, artifact, anything };

struct PathEnd {
  std::vector<Entity> entities;  ///< None where a requirement has no target.
  bool is_list = false;          ///< The path has an ALL.
  KeyPath rest;                  ///< The name that is sought, then keys into its value.
};

/// Follows a path of either generation. Gives nothing if it leads through instances that are not
/// made yet. Throws Error.
[[nodiscard]] std::optional<PathEnd> follow_path(Evaluator& evaluator, const Parties& parties,
                                                 KeyPath path, Sought sought);

/// The links that lead to a capability. Only at run time.
[[nodiscard]] std::vector<Entity> incoming_links(const Topology& topology,
                                                 const Entity& capability);

/// The node that `party` is hosted on; one without `node` if there is none.
[[nodiscard]] Party host_below(const Evaluator& evaluator, const Party& party);

}  // namespace tutti
