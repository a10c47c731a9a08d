#pragma once

#include <string>

#include "core/value.hpp"
#include "engine/functions/evaluator.hpp"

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

}  // namespace tutti
