#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/fakes/faulty_database.hpp"
#include "tests/support/scratch_store.hpp"
#include "tests/support/seeded_store.hpp"
#include "workflows/scheduler/scheduler.hpp"

namespace tutti::testing {

/// The operation of the node `node`.
Task operation(const std::string& node, std::vector<TaskId> after = {});

/// Runs `stages` in turn, and stops at one that fails.
WorkflowFunction workflow_of(std::vector<TaskGraph> stages);

/// The real Scheduler on a real store, with a clock and workers that the test moves by hand.
class Rig {
  TemporaryFolder folder_;
  ScratchPlace place_{folder_.path()};

 public:
  Rig();

  /// Deploys a node for each instance that `stages` name, and submits a workflow that runs them.
  Key submit(const std::string& deployment, const std::vector<TaskGraph>& stages,
             const ExecutionSettings& settings = {}, const Operation& op = {"p", "fake.run"});

  /// Steps until the scheduler has nothing more to do at this time.
  void settle();
  void pass(Duration time);

  /// Ends the running attempt at `node`'s operation; `finish` also settles.
  void report(const std::string& node, Outcome outcome = {}, std::vector<PropertyChange> = {});
  void finish(const std::string& node, Outcome outcome = {});

  void cancel(Key execution, CancelMode mode);
  void resume(Key execution, bool force = false);

  /// As kill -9 does: the scheduler's memory and its running attempts are gone.
  void restart();

  [[nodiscard]] Strings running_nodes() const;
  [[nodiscard]] ExecutionRecord execution(Key key) const { return store.executions.get(key); }
  /// By node.
  [[nodiscard]] std::map<std::string, TaskProgress> progress(Key execution) const;
  [[nodiscard]] std::vector<EventRecord> events(Key execution) const;

  Faults faults;
  Store store;
  Registry registry;
  SchedulerOptions options;
  OrderedMap<WorkflowFunction> workflows;  ///< By deployment.
  std::optional<Scheduler> scheduler;

  Time now{std::chrono::years{50}};
  std::optional<Time> next_timer;
  std::map<std::string, Attempt> running;  ///< By node.
  Strings started;                         ///< The node of every attempt so far.
  std::function<void(const Attempt&)> on_start;
};

}  // namespace tutti::testing
