#pragma once

#include <string>

#include "engine/model/instance.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"
#include "workflows/graph/workflow.hpp"

// Work that no state shows: the links that a started instance has yet to establish, and an install
// that an update has begun. It is marked on the instance before it is due, not kept in the memo, so
// that another execution can finish it.

namespace tutti {

[[nodiscard]] bool is_owed_install(const Instance& instance);
void owe_install(Instance& instance);
void owe_link(Instance& source, const std::string& link_name);

/// Call it before `targets` come or go. Each other instance that is started owes its links to them.
void owe_links_to(Progress& progress, const InstanceIds& targets);

/// The change after which nothing is owed to `ids`, nor by them.
[[nodiscard]] TopologyChange without_debts(const Topology& topology, const InstanceIds& ids);

/// Call it before a workflow other than an update uninstalls `going`.
void prepare_to_take_down(Progress& progress, const InstanceIds& going);

/// Call it when links have been removed.
void forget_lost_links(Progress& progress);

/// Establishes those of the owed links that are `due`.
void establish_owed_links(Sequence& sequence, const Topology& topology, const LinkFilter& due);

// The three parts of a phase that installs `chosen`. Started instances establish the links that
// they owe.
void prepare_to_bring_up(Progress& progress, const InstanceIds& chosen);
[[nodiscard]] TaskGraph bring_up(const Topology& topology, const InstanceIds& chosen);
void record_bringing_up(Progress& progress, const StageResult& stage, const InstanceIds& chosen);

}  // namespace tutti
