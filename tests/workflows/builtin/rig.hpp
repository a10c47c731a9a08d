#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti::test {

/// Binds a blueprint that consists of `text` under `node_templates:`, with these at hand:
///   Node (create, delete), Service (also configure, start, stop), Host (a Compute like Node),
///   Updatable (a Node with update, postupdate), Checked (a Node with check_status),
///   Healable (a Checked with heal, postheal), all with the property `size`;
///   `in` (contained_in), `uses` (depends_on), `to` (the source establishes and unlinks),
/// and the plugin `t`, whose tasks all do nothing.
Plan plan_of(std::string_view text);

/// Runs workflows over a deployment in memory, one task at a time, as the scheduler would.
///
/// An instance is called by its node, and from the second on by its index too: "web", "web2". An
/// operation is "web create" or "lb>web establish", and on the target's side "lb<web establish".
class Rig {
 public:
  explicit Rig(std::string_view text);

  /// Each returns the operations that ran. Parameters are YAML.
  Strings run(std::string_view workflow, std::string_view parameters = "{}");
  Strings update(std::string_view text, std::string_view parameters = "{}");
  Strings resume();

  /// The next `times` runs of an operation fail.
  void fail(const std::string& operation, int times = 1) { failures_[operation] = times; }
  void answer(const std::string& operation, Value result) {
    results_[operation] = std::move(result);
  }
  /// The run is abandoned when it gets to the operation.
  void cancel_at(std::string operation) { cancel_at_ = std::move(operation); }

  void replace_topology(Topology topology) { topology_ = std::move(topology); }

  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] const Strings& warnings() const { return warnings_; }
  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const Instance& instance(std::string_view name) const;
  /// "db:started web:creating"
  [[nodiscard]] std::string states() const;

  /// Whether the last run's graphs force `second` to wait for `first`.
  [[nodiscard]] bool ordered(const std::string& first, const std::string& second) const;

  /// An operation of the last run, as it was called.
  struct Call {
    Task task;
    Map properties;
    int blueprint = 0;  ///< 1 at first, and one more for each update.
    std::size_t stage = 0;
    TaskId id = 0;
  };
  [[nodiscard]] const Call& call(const std::string& operation) const {
    return calls_.at(operation);
  }

  int subgraph_retries = 0;

 private:
  Strings begin(std::string_view workflow, std::string_view parameters, Value memo);
  Strings drive(bool from_the_start);
  bool take(Step step);
  std::optional<std::string> run_stage();
  TaskResult run_operation(TaskId id);
  [[nodiscard]] std::string label(const Task& task) const;

  Topology topology_;
  int blueprint_ = 1;
  int last_blueprint_ = 1;
  OrderedMap<int> failures_;
  Map results_;
  std::string cancel_at_;

  WorkflowFunction workflow_;
  Map parameters_;
  Value first_memo_;
  Value memo_;
  std::vector<TaskGraph> stages_;
  std::vector<TaskResult> tasks_;
  bool restart_ = false;

  Strings trace_;
  OrderedMap<Call> calls_;
  Strings warnings_;
  std::string error_;
};

}  // namespace tutti::test
