#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/plan.hpp"

namespace tutti {

/// A workflow's step or, where that inlines other workflows, the part of it between two of them.
/// Numbers are positions among the workflow's flat steps.
struct FlatStep {
  std::string name;  ///< For messages: "step 'save' of workflow 'backup'".
  const WorkflowStep* written = nullptr;
  const Workflow* workflow = nullptr;

  // With the workflow's inputs in place of the calls that read them.
  std::vector<Precondition> preconditions;
  Value filter;
  std::vector<StepActivity> activities;  ///< None is `inline`.

  std::size_t head = 0;                   ///< Its step's first part, which has the filter.
  std::optional<std::size_t> inlined_by;  ///< The head of the step that it runs within.

  std::vector<std::size_t> on_success;
  std::vector<std::size_t> on_failure;
  std::vector<std::size_t> after;  ///< It waits for those of them that are going to run.
};

struct FlatSteps {
  std::vector<FlatStep>
      steps;  ///< The first has the preconditions, and leads to all that start at once.
  std::vector<std::size_t> order;  ///< Each comes after those that it waits for.
};

/// Refers to `plan`. Throws Error for a name that is unknown, a cycle or too many steps.
[[nodiscard]] FlatSteps flatten(const Plan& plan, const std::string& workflow, const Map& inputs);

}  // namespace tutti
