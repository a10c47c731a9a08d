#pragma once

#include <memory>
#include <optional>

#include "storage/journal.hpp"
#include "workflows/graph/workflow.hpp"
#include "workflows/scheduler/attempt.hpp"
#include "workflows/scheduler/surroundings.hpp"

namespace tutti {

/// A workflow's step, checked and ready to be stored.
struct NextStage {
  Step step;                           ///< Its graph has moved into `stage`.
  std::shared_ptr<const Stage> stage;  ///< Null when the workflow ends.
};

/// A stage as the store has it, over the deployment as it is now.
[[nodiscard]] Stage load_stage(const Claim& claim, const Surroundings& surroundings);

/// Asks the workflow what follows `current`, whose `result` is null before the first graph. Throws
/// Error if the workflow refuses, or its graph needs an executor that there is not.
[[nodiscard]] NextStage next_stage(const Stage& current, const Value& memo,
                                   const StageResult* result, const Surroundings& surroundings,
                                   Time now);

}  // namespace tutti
