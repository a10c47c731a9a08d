#pragma once

#include <string_view>

#include "core/ordered_map.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/topology_change.hpp"

namespace tutti {

/// `topology` as it is after `change`. New instances come last.
[[nodiscard]] Topology apply_change(const Topology& topology, TopologyChange change);

/// The change that leaves `topology` with exactly `instances`. It saves only those that differ.
[[nodiscard]] TopologyChange change_to(const Topology& topology, std::vector<Instance> instances);

/// Collects edits to some of a topology's instances.
class InstanceEdits {
 public:
  explicit InstanceEdits(const Topology& topology) : topology_{topology} {}

  /// The instance with its edits so far. The reference lasts until the next call.
  Instance& operator[](std::string_view id);

  [[nodiscard]] TopologyChange change() const;

 private:
  const Topology& topology_;
  OrderedMap<Instance> edited_;
};

}  // namespace tutti
