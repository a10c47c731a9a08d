#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "workflows/graph/workflow.hpp"
#include "workflows/scheduler/attempt.hpp"
#include "workflows/scheduler/schedule.hpp"
#include "workflows/scheduler/slots.hpp"
#include "workflows/scheduler/surroundings.hpp"

namespace tutti {

/// The tasks of one stage on their way from blocked to finished. It does no I/O and reads no clock:
/// all that happens is noted in a JournalEntry, which its owner commits before acting on it.
class StageRun {
 public:
  /// `stored` is the progress made so far. The attempts that `earlier`, a run of the same stage,
  /// still has going are taken over; any other that was started counts as interrupted.
  StageRun(std::shared_ptr<const Stage> stage, std::vector<TaskRecord> stored, StageRun* earlier,
           const Surroundings& surroundings, Slots& slots, JournalEntry& entry);

  /// Does the tasks that need no worker, and makes ready the operations whose time has come.
  void advance(Time now);
  void enforce_timeouts(Time now);

  /// The most urgent ready operation that has a slot, now noted as started.
  [[nodiscard]] std::optional<Attempt> start_next(Time now);
  /// Its timeout counts from here, so time spent waiting for the store is not held against it.
  void start_clock(const Attempt& attempt, Time now);
  void add_event(TaskId task, Event event);
  void finish(TaskId task, AttemptReport report, Time now);

  /// Asks every running attempt to stop. One that does is not held against its retries.
  void interrupt(const std::string& reason);

  [[nodiscard]] const Stage& stage() const { return *stage_; }
  [[nodiscard]] std::size_t running() const { return running_.size(); }
  [[nodiscard]] bool has_ready() const { return ready_count_ > 0; }
  /// After advance: nothing runs, and nothing ever will.
  [[nodiscard]] bool drained() const;
  [[nodiscard]] std::optional<Time> next_retry() const;
  [[nodiscard]] std::optional<Time> next_timeout() const;
  [[nodiscard]] std::optional<Time> first_failure() const { return first_failure_; }

  [[nodiscard]] std::string describe_failures() const;
  [[nodiscard]] StageResult result() const;

 private:
  struct Running {
    std::string plugin;
    std::stop_source stop;
    std::optional<Time> deadline;
    std::string interruption;
    std::string earlier_message;  ///< To report a wait only when its reason changes.
  };
  using Timer = std::pair<Time, TaskId>;
  /// Height, then the earlier task.
  using ReadyQueue = std::priority_queue<std::pair<std::uint32_t, std::int64_t>>;

  void admit(TaskId id, Time now);
  void do_at_once(TaskId id, Time now);
  void make_ready(TaskId id);
  void pass_turn_on(TaskId id);
  void note_interrupted(TaskId id, std::string_view reason, Time now);
  void note_outcome(TaskId id, Outcome outcome, const Running& attempt, Time now);
  void finish_as(TaskId id, TaskState state);
  void follow_state(TaskId id);
  void record(TaskId id);
  void add_task_event(TaskId id, std::string_view verb, const TaskProgress& attempt,
                      std::string_view detail, Time now);

  [[nodiscard]] bool needs_worker(const Task& task) const;
  [[nodiscard]] RetryPolicy policy_of(const Task& task) const;

  std::shared_ptr<const Stage> stage_;
  const Surroundings& surroundings_;
  Slots& slots_;
  JournalEntry& entry_;

  Schedule schedule_;
  std::vector<TaskProgress> progress_;
  std::map<TaskId, Value> results_;

  OrderedMap<ReadyQueue> ready_;  ///< By plugin, since each has its own limit.
  std::size_t ready_count_ = 0;
  std::map<TaskId, Running> running_;
  /// The turns that a ready or running task has, each with the tasks that wait for it.
  std::map<std::string, std::queue<TaskId>> turns_;
  std::set<Timer> retries_;
  std::set<Timer> timeouts_;
  std::vector<TaskId> failed_;
  std::optional<Time> first_failure_;
};

}  // namespace tutti
