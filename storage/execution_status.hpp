#pragma once

#include <string_view>

namespace tutti {

enum class ExecutionStatus {
  queued,
  pending,
  started,
  cancelling,
  force_cancelling,
  kill_cancelling,
  terminated,  ///< Cloudify's word for success.
  failed,
  cancelled,
};

[[nodiscard]] std::string_view to_string(ExecutionStatus status);
[[nodiscard]] ExecutionStatus execution_status_from(std::string_view name);

[[nodiscard]] constexpr bool has_ended(ExecutionStatus status) {
  return status >= ExecutionStatus::terminated;
}

enum class TaskState {
  pending,
  started,
  rescheduled,  ///< Waiting for its next attempt.
  succeeded,
  skipped,
  tolerated,  ///< It failed, and the workflow goes on.
  failed,
};

[[nodiscard]] std::string_view to_string(TaskState state);
[[nodiscard]] TaskState task_state_from(std::string_view name);

}  // namespace tutti
