#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/http/listing.hpp"
#include "storage/executions.hpp"
#include "storage/history.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti::api {

[[nodiscard]] std::string graph_id(const std::string& execution_id, int stage);

/// What is known without the graph.
[[nodiscard]] Map show_operation(const OperationRecord& operation,
                                 const http::Selection& selection);

/// The tasks of an execution's graphs, or of one stage's, as one list.
class TaskList {
 public:
  TaskList(const History& history, const ExecutionRecord& execution, std::optional<int> stage,
           bool only_operations);

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  /// To filter and sort by.
  [[nodiscard]] Value field(std::size_t position, const std::string& name) const;

  /// Shows a task.
  Map operator()(std::size_t position, const http::Selection& selection) const;

 private:
  struct Graph {
    GraphRecord record;
    TaskGraph tasks;
  };
  struct Place {
    std::size_t graph;
    TaskId task;
  };

  [[nodiscard]] bool is_listed(const Task& task) const;
  [[nodiscard]] OperationRecord record_of(const Graph& graph, TaskId id) const;
  /// The nearest listed tasks that it waits for, through those that are left out.
  [[nodiscard]] Strings dependencies(const Graph& graph, TaskId id) const;

  std::string execution_id_;
  bool only_operations_;
  std::vector<Graph> graphs_;
  std::vector<Place> places_;
};

}  // namespace tutti::api
