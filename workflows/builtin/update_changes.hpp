#pragma once

#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/topology_change.hpp"

// Which differences between two plans matter to the instances that are running.

namespace tutti {

/// `target` with the counts that scaling gave `current`, wherever the blueprint's own count stands.
[[nodiscard]] Plan keep_scaled_counts(Plan target, const Plan& current);

/// Whether an instance made as `before` would have come out differently as `after`. A change to an
/// operation that has not run yet, such as `delete`, makes no difference.
[[nodiscard]] bool made_differently(const Node& before, const Node& after, const Plan& plan);

/// The same for a link, as far as establishing it goes.
[[nodiscard]] bool made_differently(const Relationship& before, const Relationship& after,
                                    const Plan& plan);

/// Whether either side of the relationship implements `operation`.
[[nodiscard]] bool implements(const Relationship& relationship, const std::string& operation);

/// Whether no failure may lead an update to reinstall the instance. A Component's update mends what
/// it must inside its deployment, and a reinstall would delete that deployment with all its data.
[[nodiscard]] bool must_be_kept(const Topology& topology, const Instance& instance);

/// The change under which drift checks compare what is running with the new definitions: they and
/// the properties are taken from `next`, and all else stays. The nodes that `next` adds get
/// unlinked instances, so that functions can name them.
[[nodiscard]] TopologyChange view_for_drift_checks(const Topology& current, const Topology& next);

}  // namespace tutti
