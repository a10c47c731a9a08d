#pragma once

#include <optional>

#include "core/time.hpp"
#include "plugins/sdk/outcome.hpp"
#include "storage/executions.hpp"
#include "storage/history.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti {

/// What follows an attempt at one task.
struct RetryPolicy {
  /// The operation's own settings win over the execution's.
  [[nodiscard]] static RetryPolicy of(const Task& task, const Operation& operation,
                                      const ExecutionSettings& settings);

  /// Where the task stands once an attempt has ended with `outcome`.
  [[nodiscard]] TaskProgress after(TaskProgress progress, Outcome outcome, Time now) const;

  /// What stands in for the outcome of an attempt that ran out of time, and `last_words`.
  [[nodiscard]] Outcome timed_out(const std::string& last_words) const;

  int max_retries = 0;
  Duration interval{};
  std::optional<Duration> timeout;
  bool timeout_recoverable = true;
  bool retry_errors = true;
  bool until_truthy = false;
  Task::Tolerance tolerance = Task::Tolerance::none;
};

}  // namespace tutti
