#pragma once

#include <vector>

#include "engine/model/instance.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"
#include "workflows/graph/workflow.hpp"

// What an update still owes each instance: an install, links to establish, an update in place. It
// is kept with the instance, not in the memo, so that a new update finishes the work of a failed
// one, whichever blueprint it moves to.

namespace tutti {

[[nodiscard]] bool is_owed_install(const Instance& instance);
void owe_install(Instance& instance);
void owe_link(Instance& source, const std::string& link_name);

/// Owes an install to those of `going` that are present, and an establish to each link that is
/// among `cut` or leads to one of them. Call it before they are taken down.
void owe_what_goes(Progress& progress, const InstanceIds& going, const LinkNames& cut);

/// Unlinks `cut`, and takes down `going`.
[[nodiscard]] TaskGraph take_down_and_cut(const Progress& progress, const InstanceIds& going,
                                          const LinkNames& cut);

/// Does all that is owed, in dependency order. `on_failure` is for updates in place.
[[nodiscard]] TaskGraph pay_debts(const Topology& topology, OnFailure on_failure);

/// Strikes out what a stage of pay_debts got done. Returns the instances whose update failed and
/// was tolerated.
InstanceIds record_payments(Progress& progress, const StageResult& stage);

}  // namespace tutti
