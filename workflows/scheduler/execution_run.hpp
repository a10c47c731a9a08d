#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "storage/journal.hpp"
#include "workflows/scheduler/stage_run.hpp"

namespace tutti {

/// One execution, from its claim until it has ended and its last operation has returned. It moves
/// from stage to stage and decides how it ends. It reads the store, but writes only to its entry.
class ExecutionRun {
 public:
  ExecutionRun(Claim claim, const Surroundings& surroundings, Slots& slots, Time now);
  ExecutionRun(const ExecutionRun&) = delete;
  ExecutionRun& operator=(const ExecutionRun&) = delete;

  /// Acts on a cancel or a resume. The entry must have been committed before the claim was made.
  void take_note_of(Claim claim, Time now);

  /// Fires timers, and moves on as far as it can without a worker or a commit. While `held`, it
  /// begins nothing.
  void advance(Time now, bool held);

  [[nodiscard]] bool wants_slot() const;
  /// Says whether an operation was started. It may run once the entry is committed.
  bool start_next(Time now);
  void add_event(TaskId task, Event event) { tasks_->add_event(task, std::move(event)); }
  void finish(TaskId task, AttemptReport report, Time now);

  /// Whatever still runs at `time` is asked to stop. The earliest such time stands.
  void interrupt_at(Time time, std::string reason);
  /// Nothing runs, or what does has ignored the request to stop for too long to wait on.
  [[nodiscard]] bool is_quiet(Time now) const;

  /// The entry, if there is anything in it.
  [[nodiscard]] const JournalEntry* uncommitted() const;
  /// Returns the attempts whose start is now on disk.
  [[nodiscard]] std::vector<Attempt> committed(Time now);
  /// The store is failing: keep the entry, and do nothing new for a while.
  void pause(const std::string& cause, Time now);
  [[nodiscard]] bool is_paused(Time now) const { return now < paused_until_; }
  /// The entry can never be stored: fail the execution in its place.
  void discard_entry(const std::string& cause, Time now);
  /// It was deleted or taken over: stop its operations, and write no more.
  void lose_lease(Time now);

  [[nodiscard]] Key key() const { return entry_.lease.execution; }
  [[nodiscard]] std::int64_t epoch() const { return entry_.lease.epoch; }
  [[nodiscard]] Key deployment() const { return deployment_; }
  [[nodiscard]] std::size_t running() const { return tasks_ ? tasks_->running() : 0; }
  [[nodiscard]] bool has_begun() const { return tasks_ != nullptr; }
  [[nodiscard]] bool has_ended() const { return phase_ >= Phase::ended; }
  [[nodiscard]] bool is_released() const { return phase_ == Phase::released && !entry_.release; }
  [[nodiscard]] std::optional<Time> next_timer(Time now) const;

  std::uint64_t last_turn = 0;  ///< The scheduler's count of slots when it last gave this one.

 private:
  enum class Phase {
    working,
    ending,    ///< `end_` is decided, and waits for operations to stop.
    ended,     ///< Operations that a cancel left may still run, and are recorded.
    released,  ///< All is over.
  };

  void work(Time now);
  void cut_short(Time now);
  void load(Time now);
  void take_step(const Stage& current, const StageResult* result, Time now);
  void end(ExecutionStatus status, std::string error, Time now);
  void end_after_interrupting(ExecutionStatus status, std::string error, std::string reason,
                              Time now);
  void drop_unstarted_attempts(Time now);
  void clear_entry();
  [[nodiscard]] std::optional<Time> failure_deadline() const;

  const Surroundings& surroundings_;
  Slots& slots_;
  Key deployment_;
  JournalEntry entry_;
  std::vector<Attempt> unstarted_;  ///< Noted as started in `entry_`.

  std::optional<Claim> unloaded_;
  std::unique_ptr<StageRun> tasks_;
  Value memo_;
  bool handles_failure_ = false;
  std::optional<Time> cut_short_at_;  ///< Since when the stage only waits for operations to stop.

  Phase phase_ = Phase::working;
  JournalEntry::End end_;
  bool held_ = false;
  bool lost_ = false;
  bool discarded_ = false;
  bool store_failing_ = false;
  Time paused_until_;
  std::optional<Time> interrupt_at_;
  std::string interruption_;
};

}  // namespace tutti
