#pragma once

#include <optional>

#include "engine/model/instance.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"
#include "workflows/graph/workflow.hpp"

// Status and drift checks, and the records that they leave in instances' system properties.

namespace tutti {

[[nodiscard]] TaskGraph status_checks(const Topology& topology, const InstanceIds& chosen,
                                      Order order, OnFailure on_failure);
[[nodiscard]] TaskGraph drift_checks(const Topology& topology, const InstanceIds& chosen,
                                     Order order, OnFailure on_failure);

/// Stores the result of each check that ran in a stage of either kind.
void record_checks(Progress& progress, const StageResult& stage);

/// Nothing if the instance has no record.
[[nodiscard]] std::optional<bool> last_status(const Instance& instance);
void note_healthy(Instance& instance, Time now);

/// Such a check only reports: an update neither runs it nor acts on its record.
[[nodiscard]] bool is_advisory(const Operation& drift_check);

[[nodiscard]] bool has_drifted(const Instance& instance);
/// What its last check returned.
[[nodiscard]] const Value& drift_of(const Instance& instance);
void note_drift(Instance& instance, Time now);
void forget_drift(Instance& instance);

// A link has a record on each side: `holder` is the source, or with `on_target` the target.
[[nodiscard]] bool has_drifted(const Instance& holder, const std::string& other, bool on_target);
void note_drift(Instance& holder, const std::string& other, bool on_target, Time now);
void forget_drift(Instance& holder, const std::string& other, bool on_target);

/// For an instance that is made anew.
void forget_checks(Instance& instance);

}  // namespace tutti
