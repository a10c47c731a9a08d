#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "workflows/graph/task_graph.hpp"

namespace tutti {

/// Which of a graph's tasks may start. It counts down, and never looks over the graph again.
class Schedule {
 public:
  explicit Schedule(const TaskGraph& graph);

  /// Hands out each task once, after all that it waits for is complete.
  [[nodiscard]] std::optional<TaskId> take_unblocked();
  void complete(TaskId task);

  /// The operations on the longest path from `task` to the end. The highest should run first.
  [[nodiscard]] std::uint32_t height(TaskId task) const { return tasks_[task].height; }

 private:
  struct Entry {
    std::vector<TaskId> dependents;
    std::uint32_t waiting_for = 0;
    std::uint32_t height = 0;
  };

  std::vector<Entry> tasks_;
  std::deque<TaskId> unblocked_;
};

}  // namespace tutti
