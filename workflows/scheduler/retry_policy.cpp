#include "workflows/scheduler/retry_policy.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace tutti {
namespace {

using Kind = Outcome::Kind;

/// Waiting spends no retries, so without a floor it could spin for ever.
constexpr Duration shortest_wait{10};

/// An executor's delay may be anything; a stored time must not overflow.
Time later(Time now, Duration delay) {
  return now + from_seconds(to_seconds(delay));
}

}  // namespace

RetryPolicy RetryPolicy::of(const Task& task, const Operation& operation,
                            const ExecutionSettings& settings) {
  RetryPolicy policy{.max_retries = operation.max_retries.value_or(settings.task_retries),
                     .interval = settings.task_retry_interval,
                     .timeout_recoverable = operation.timeout_recoverable.value_or(true),
                     .retry_errors = task.retry_errors,
                     .until_truthy = task.until_truthy,
                     .tolerance = task.tolerance};
  if (operation.retry_interval) policy.interval = from_seconds(*operation.retry_interval);
  if (operation.timeout > 0) policy.timeout = from_seconds(*operation.timeout);
  return policy;
}

TaskProgress RetryPolicy::after(TaskProgress progress, Outcome outcome, Time now) const {
  if (outcome.kind == Kind::done && until_truthy && !outcome.result.truthy()) {
    outcome = Outcome::pending("the host is not ready", interval);
  }
  const Time pending_since = std::exchange(progress.pending_since, std::nullopt).value_or(now);
  if (outcome.kind == Kind::pending && outcome.patience &&
      now - pending_since >= *outcome.patience) {
    outcome = Outcome::failed(fmt::format("gave up after waiting {}: {}",
                                          format_duration(now - pending_since), outcome.message));
  }
  progress.message = std::move(outcome.message);
  progress.ended_at = now;

  const Duration delay = outcome.delay.value_or(interval);
  const bool requested = outcome.kind == Kind::retry;
  const bool wants_retry = requested || (outcome.kind == Kind::failed && retry_errors);
  if (outcome.kind == Kind::done) {
    progress.state = TaskState::succeeded;
  } else if (outcome.kind == Kind::pending) {
    progress.state = TaskState::rescheduled;
    progress.pending_since = pending_since;
    progress.due_at = later(now, std::max(delay, shortest_wait));
  } else if (wants_retry && (max_retries < 0 || progress.retry_number < max_retries)) {
    progress.state = TaskState::rescheduled;
    ++progress.retry_number;
    progress.due_at = later(now, delay);
  } else {
    const bool tolerated =
        tolerance == Task::Tolerance::all || (tolerance == Task::Tolerance::errors && !requested);
    progress.state = tolerated ? TaskState::tolerated : TaskState::failed;
  }
  return progress;
}

Outcome RetryPolicy::timed_out(const std::string& last_words) const {
  std::string cause = "timed out after " + format_duration(timeout.value_or(Duration{}));
  if (!last_words.empty()) cause += ": " + last_words;
  return timeout_recoverable ? Outcome::failed(cause) : Outcome::fatal(cause);
}

}  // namespace tutti
