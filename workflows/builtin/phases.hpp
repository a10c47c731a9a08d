#pragma once

#include <string_view>
#include <vector>

#include "workflows/builtin/progress.hpp"
#include "workflows/graph/task_graph.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

/// One part of a built-in workflow. Each function is optional, and an empty graph makes no stage.
struct Phase {
  /// What `subgraph_retries` does for an instance whose sequence failed.
  enum class Retry { never, again, from_scratch };

  /// Names the stage in the log, and the phase in the stored memo: unique in its workflow.
  std::string_view name;

  void (*prepare)(Progress&) = nullptr;
  TaskGraph (*build)(const Progress&) = nullptr;            ///< Called again for each retry.
  void (*record)(Progress&, const StageResult&) = nullptr;  ///< Also after a failure.
  Retry retry = Retry::never;

  /// Whether the later phases still run after this one has failed, to clear up. The execution then
  /// fails at its end. Otherwise it fails here, and a resume goes on from here.
  bool (*recovers)(const Progress&) = nullptr;
};

using Phases = std::vector<Phase>;

/// Whether a phase that `recovers` has failed.
[[nodiscard]] bool is_recovering(const Progress& progress);

/// The next step of the workflow that consists of `phases`.
[[nodiscard]] Step advance(const Phases& phases, const WorkflowState& state);

}  // namespace tutti
