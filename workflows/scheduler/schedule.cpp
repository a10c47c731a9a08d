#include "workflows/scheduler/schedule.hpp"

#include <algorithm>
#include <stdexcept>

namespace tutti {

Schedule::Schedule(const TaskGraph& graph) : tasks_(graph.size()) {
  for (TaskId task = 0; task < graph.size(); ++task) {
    tasks_[task].waiting_for = static_cast<std::uint32_t>(graph[task].after.size());
    if (graph[task].after.empty()) unblocked_.push_back(task);
    for (const TaskId earlier : graph[task].after) {
      if (earlier >= task) throw std::logic_error{"a task waits for a later one"};
      tasks_[earlier].dependents.push_back(task);
    }
  }
  for (auto task = static_cast<TaskId>(graph.size()); task-- > 0;) {
    Entry& entry = tasks_[task];
    for (const TaskId later : entry.dependents)
      entry.height = std::max(entry.height, height(later));
    if (graph[task].kind == Task::Kind::operation) ++entry.height;
  }
}

std::optional<TaskId> Schedule::take_unblocked() {
  if (unblocked_.empty()) return std::nullopt;
  const TaskId task = unblocked_.front();
  unblocked_.pop_front();
  return task;
}

void Schedule::complete(TaskId task) {
  for (const TaskId later : tasks_[task].dependents) {
    if (--tasks_[later].waiting_for == 0) unblocked_.push_back(later);
  }
}

}  // namespace tutti
