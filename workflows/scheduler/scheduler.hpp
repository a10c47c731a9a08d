#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "workflows/scheduler/execution_run.hpp"

namespace tutti {

/// Runs executions by one rule: write first, then act. Each step takes in what has happened,
/// commits what follows from it in one transaction, and only then hands attempts to workers.
///
/// It has no thread and no clock of its own, so a simulation can drive it and crash it anywhere.
class Scheduler {
 public:
  /// Begins an attempt without blocking. Its end must later be told to `finish`.
  using StartAttempt = std::function<void(Attempt)>;

  Scheduler(const Surroundings& surroundings, StartAttempt start_attempt);

  /// The next step looks at this execution in the store.
  void attend(Key execution);
  /// The next step looks at all that are unfinished or, without `run_all`, at its own and the
  /// cancelled.
  void attend_to_all() { survey_due_ = true; }

  void add_event(AttemptId attempt, Event event);
  void finish(AttemptId attempt, AttemptReport report, Time now);

  /// Begins nothing more, and interrupts what still runs at `deadline`.
  void wind_down(Time deadline);
  /// After wind_down: nothing is left that is worth waiting for.
  [[nodiscard]] bool has_wound_down(Time now) const;

  /// Returns when to step again even if nothing happens; nothing for never.
  std::optional<Time> step(Time now);

 private:
  void survey(Time now);
  void claim(Time now);
  void claim_together(const std::vector<Key>& wanted, Time now);
  void defer(const std::vector<Key>& executions, const std::exception& cause, Time now);
  void take_claims(const std::vector<Key>& wanted, std::vector<Claim> claims, Time now);
  void advance(Time now);
  void share_out_slots(Time now);
  bool commit(Time now);
  void commit_together(const std::vector<ExecutionRun*>& runs, Time now);
  [[nodiscard]] std::optional<Time> next_timer(Time now) const;

  Surroundings surroundings_;
  StartAttempt start_attempt_;
  std::string owner_;  ///< This scheduler's name in the store; a restart gets a new one.
  Slots slots_;
  std::map<Key, ExecutionRun> runs_;
  std::map<Key, Claim> superseding_;  ///< Of executions that we lost, and have won back.
  std::uint64_t turns_ = 0;

  std::set<Key> unattended_;
  std::set<Key> queued_;  ///< Attended to, and waiting their turn.
  bool survey_due_ = false;
  std::set<Key> deferred_;  ///< Their claim failed.
  std::optional<Time> claim_again_at_;
  std::optional<Time> wind_down_at_;
};

}  // namespace tutti
