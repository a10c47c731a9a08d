#include "workflows/scheduler/task_text.hpp"

#include <fmt/format.h>

namespace tutti {

Subject subject_of(const Task& task, const Topology& topology) {
  Subject subject{.instance = subject_of(task)};
  if (const Instance* instance = topology.find(subject.instance)) subject.node = instance->node;
  if (task.kind == Task::Kind::operation) subject.operation = task.name;
  if (task.link) {
    subject.source = task.instance;
    subject.target = task.link->target;
  }
  return subject;
}

std::string describe_place(const Task& task, const Topology& topology) {
  const auto name = [&](const std::string& id) {
    return fmt::format("'{}' ({})", topology.at(id).node, id);
  };
  if (task.instance.empty()) return "the deployment";
  if (!task.link) return "node " + name(task.instance);
  return fmt::format("relationship from {} to {}", name(task.instance), name(task.link->target));
}

std::string describe_failure(const Task& task, const Topology& topology,
                             const TaskProgress& progress) {
  const bool was_last = progress.retry_number == progress.max_retries;
  return fmt::format("{}: {} failed on attempt {}{}: {}", describe_place(task, topology), task.name,
                     progress.retry_number + 1,
                     was_last ? fmt::format(" of {}", progress.retry_number + 1) : "",
                     progress.message);
}

std::string task_message(std::string_view verb, const Operation& operation,
                         const TaskProgress& attempt, std::string_view detail) {
  std::string message = fmt::format("Task {} '{}'", verb, operation.task);
  if (attempt.retry_number > 0) {
    const std::string limit =
        attempt.max_retries < 0 ? "" : fmt::format("/{}", attempt.max_retries);
    message += fmt::format(" [retry {}{}]", attempt.retry_number, limit);
  }
  if (!detail.empty()) message += fmt::format(" -> {}", detail);
  return message;
}

}  // namespace tutti
