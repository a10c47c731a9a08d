#pragma once

#include "engine/model/instance.hpp"
#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"
#include "workflows/graph/workflow.hpp"

// How an update marks and pays its debts, so that a new one finishes the work of a failed one,
// whichever blueprint it moves to. An update in place is owed wherever there is a record of drift.

namespace tutti {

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
