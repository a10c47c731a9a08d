#pragma once

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "workflows/graph/task_graph.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

/// The account of one phase's `subgraph_retries`. A retry is the phase's graph built again: what an
/// instance has behind it shows in its state.
class SubgraphRetries {
 public:
  explicit SubgraphRetries(const Value& memo);

  /// Charges a retry to each instance that failed. False if one of them has already had `limit`;
  /// a negative limit is none.
  [[nodiscard]] bool spend(const StageResult& stage, int limit);

  /// Spares a second run to the instances whose work was done, but shows in no state.
  void leave_out_finished(TaskGraph& graph) const;

  [[nodiscard]] Value memo() const;

 private:
  Map spent_;     ///< By instance.
  Map finished_;  ///< Its keys.
};

/// Uninstalls the instances whose install failed in `stage`, whatever goes wrong on the way.
[[nodiscard]] TaskGraph clear_failed(const Topology& topology, const StageResult& stage);

}  // namespace tutti
