#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/value.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/deploy/layout.hpp"
#include "engine/model/instance.hpp"

namespace tutti {

/// The instances and group instances that a deployment has, waiting for a place in a new layout.
class Incumbents {
 public:
  /// Throws Rejection for a hint that is unknown or contradicts another.
  Incumbents(const Topology& current, const Layout& layout, const RemovalHints& hints);

  /// The ids, at most `unit.each`, that stay as instances of `unit` directly inside `parent`, which
  /// is inside the node instance `container`. Either is empty at the top. Throws Rejection when
  /// one that should be kept has to go.
  [[nodiscard]] Strings take(const Unit& unit, const std::string& parent,
                             const std::string& container);

  /// Throws Rejection if something was removed although an id that should go first was never a
  /// candidate: the caller meant another node.
  void require_hints_used() const;

  [[nodiscard]] bool has(const std::string& id) const { return ids_.contains(id); }

  /// The id that an `all_to_one` relationship like this one leads to; empty if there is none.
  [[nodiscard]] const std::string& chosen_target(const Node& source,
                                                 const Relationship& relationship) const;

 private:
  using Ids = std::unordered_set<std::string>;
  /// Oldest first. Those before `taken` have been given a place.
  struct Queue {
    Strings ids;
    std::size_t taken = 0;
  };

  void enqueue(const Instance& instance, bool in_same_groups);
  void note_choices(const Instance& instance);
  [[nodiscard]] Strings lineage_of(const std::string& id) const;
  [[nodiscard]] Ids with_lineages(const Strings& ids) const;
  void shorten(Strings& ids, const Unit& unit);

  const Topology& current_;
  const RemovalHints& hints_;
  Ids ids_;
  std::unordered_map<std::string, Strings> placed_;   ///< By name and parent.
  std::unordered_map<std::string, Queue> regrouped_;  ///< By node and container.
  OrderedMap<std::string> chosen_targets_;
  Ids depended_on_;
  Ids unwanted_;
  Ids kept_;
  Ids candidates_;  ///< Those among which some had to go.
};

}  // namespace tutti
