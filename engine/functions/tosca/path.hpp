#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"

namespace tutti {

/// A node, a capability or a relationship, as a TOSCA path reaches it.
struct Entity {
  enum class Kind { node, capability, relationship };

  Kind kind = Kind::node;
  Party owner;  ///< The node itself, the capability's, or the relationship's source.
  std::string capability;

  /// A relationship and its ends. For a capability, the one that led to it, if any.
  Parties link;

  /// What SELF, SOURCE and TARGET mean in its own values.
  [[nodiscard]] Parties parties() const;
  /// The keys that lead to its attributes, in the runtime properties of `owner`.
  [[nodiscard]] Strings storage() const;
  /// "capability 'host' of node 'vm'"
  [[nodiscard]] std::string describe() const;

  /// As written; null if it has none of that name.
  [[nodiscard]] const Value* property(const std::string& name) const;
  [[nodiscard]] const Value* attribute(const std::string& name) const;
};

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
