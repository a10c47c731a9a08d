#include "storage/execution_status.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

constexpr auto status_names = std::to_array<std::string_view>(
    {"queued", "pending", "started", "cancelling", "force_cancelling", "kill_cancelling",
     "terminated", "failed", "cancelled"});

constexpr auto task_state_names = std::to_array<std::string_view>(
    {"pending", "started", "rescheduled", "succeeded", "skipped", "tolerated", "failed"});

template <typename Enum>
Enum from_name(const auto& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw invalid(fmt::format("unknown status '{}'", name));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view to_string(ExecutionStatus status) {
  return status_names.at(static_cast<std::size_t>(status));
}

ExecutionStatus execution_status_from(std::string_view name) {
  return from_name<ExecutionStatus>(status_names, name);
}

std::string_view to_string(TaskState state) {
  return task_state_names.at(static_cast<std::size_t>(state));
}

TaskState task_state_from(std::string_view name) {
  return from_name<TaskState>(task_state_names, name);
}

}  // namespace tutti
