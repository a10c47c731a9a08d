#include "workflows/scheduler/execution_run.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/utf8.hpp"
#include "workflows/scheduler/next_stage.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

/// How long an interrupted operation gets to return. A script is sent SIGKILL well within it.
constexpr Duration stop_patience = 15s;

constexpr Duration store_retry_interval = 500ms;

}  // namespace

ExecutionRun::ExecutionRun(Claim claim, const Surroundings& surroundings, Slots& slots, Time now)
    : surroundings_{surroundings}, slots_{slots}, deployment_{claim.execution.deployment.value()} {
  take_note_of(std::move(claim), now);
}

void ExecutionRun::take_note_of(Claim claim, Time now) {
  const ExecutionStatus status = claim.execution.status;
  if (claim.fresh) {
    entry_ = {
        .lease = claim.lease,
        .total_operations = claim.execution.dry_run ? 0 : claim.execution.total_operations,
        .finished_operations = claim.execution.dry_run ? 0 : claim.execution.finished_operations};
    if (claim.forced && tasks_) tasks_->interrupt("the execution was force-resumed");
    phase_ = Phase::working;
    lost_ = false;
    interrupt_at_.reset();
    cut_short_at_.reset();
    unloaded_ = std::move(claim);
  }
  if (status == ExecutionStatus::kill_cancelling) {
    end_after_interrupting(ExecutionStatus::cancelled, "", "the execution was killed", now);
  } else if (status == ExecutionStatus::cancelling || status == ExecutionStatus::force_cancelling) {
    end(ExecutionStatus::cancelled, "", now);
  }
}

void ExecutionRun::advance(Time now, bool held) {
  held_ = held;
  if (phase_ == Phase::working && !held && !is_paused(now)) {
    try {
      work(now);
      if (uncommitted() == nullptr) store_failing_ = false;
    } catch (const std::exception& error) {
      if (is_unavailable(error)) {
        pause(error.what(), now);
      } else {
        end_after_interrupting(ExecutionStatus::failed, to_printable_utf8(error.what()),
                               "the execution failed", now);
      }
    }
  }
  if (tasks_) tasks_->enforce_timeouts(now);
  if (tasks_ && interrupt_at_ && *interrupt_at_ <= now) tasks_->interrupt(interruption_);

  if (phase_ == Phase::ending && is_quiet(now)) {
    end(end_.status, end_.error, now);
    entry_.end->interrupted = true;
  }
  if (phase_ == Phase::ended && running() == 0) {
    phase_ = Phase::released;
    entry_.release = true;
  }
  if (lost_) clear_entry();
}

void ExecutionRun::work(Time now) {
  if (unloaded_) load(now);
  if (phase_ != Phase::working) return;
  tasks_->advance(now);
  if (const std::optional<Time> deadline = failure_deadline(); deadline && *deadline <= now) {
    if (!tasks_->drained()) cut_short(now);
    if (phase_ != Phase::working) return;
  }
  const bool is_over = cut_short_at_ ? running() == 0 : tasks_->drained();
  // The workflow is shown the stored topology, so what this stage did has to be there first.
  if (!is_over || uncommitted() != nullptr) return;
  const StageResult result = tasks_->result();
  take_step(tasks_->stage(), &result, now);
}

void ExecutionRun::cut_short(Time now) {
  const std::string reason = "another operation failed, and wait_after_fail has passed";
  if (!cut_short_at_) cut_short_at_ = now;
  // The workflow's answer must not overlap an operation that will not stop.
  const bool is_stuck = running() > 0 && *cut_short_at_ + stop_patience <= now;
  if (handles_failure_ && !is_stuck) {
    tasks_->interrupt(reason);
  } else {
    end_after_interrupting(ExecutionStatus::failed, tasks_->describe_failures(), reason, now);
  }
}

void ExecutionRun::load(Time now) {
  StageRecord& stored = unloaded_->stage;
  Stage stage = load_stage(*unloaded_, surroundings_);
  memo_ = stored.memo;
  handles_failure_ = stored.handles_failure;
  if (stored.graph.is_null()) {
    take_step(stage, nullptr, now);
  } else {
    tasks_ = std::make_unique<StageRun>(std::make_shared<const Stage>(std::move(stage)),
                                        std::move(unloaded_->tasks), tasks_.get(), surroundings_,
                                        slots_, entry_);
  }
  unloaded_.reset();
}

void ExecutionRun::take_step(const Stage& current, const StageResult* result, Time now) {
  auto [step, stage] = next_stage(current, memo_, result, surroundings_, now);
  if (!current.execution.dry_run) entry_.change = std::move(step.change);
  if (!stage) {
    const bool failed = !step.error.empty();
    end(failed ? ExecutionStatus::failed : ExecutionStatus::terminated, std::move(step.error), now);
    entry_.end->restart_on_resume = step.restart_on_resume;
    return;
  }
  entry_.stage = {stage->number, step.stage_name, encode(stage->graph), step.memo,
                  step.handles_failure};
  entry_.total_operations += std::ranges::count(stage->graph, Task::Kind::operation, &Task::kind);
  if (!step.stage_name.empty() && step.stage_name != stage->execution.workflow) {
    entry_.events.push_back(
        {.at = now, .type = "workflow_stage", .message = "Stage: " + step.stage_name});
  }
  memo_ = std::move(step.memo);
  handles_failure_ = step.handles_failure;
  cut_short_at_.reset();
  tasks_ = std::make_unique<StageRun>(std::move(stage), std::vector<TaskRecord>{}, nullptr,
                                      surroundings_, slots_, entry_);
  tasks_->advance(now);
}

std::optional<Time> ExecutionRun::failure_deadline() const {
  const std::optional<Time> failure = tasks_->first_failure();
  if (!failure) return std::nullopt;
  return *failure + tasks_->stage().execution.settings.wait_after_fail;
}

void ExecutionRun::end(ExecutionStatus status, std::string error, Time now) {
  phase_ = Phase::ended;
  entry_.end = {status, std::move(error), now};
}

void ExecutionRun::end_after_interrupting(ExecutionStatus status, std::string error,
                                          std::string reason, Time now) {
  phase_ = Phase::ending;
  end_ = {status, std::move(error)};
  interrupt_at(now, std::move(reason));
}

void ExecutionRun::interrupt_at(Time time, std::string reason) {
  if (interrupt_at_ && *interrupt_at_ <= time) return;
  interrupt_at_ = time;
  interruption_ = std::move(reason);
}

bool ExecutionRun::is_quiet(Time now) const {
  return running() == 0 || (interrupt_at_ && *interrupt_at_ + stop_patience <= now);
}

bool ExecutionRun::wants_slot() const {
  if (phase_ != Phase::working || held_ || unloaded_ || store_failing_ || cut_short_at_)
    return false;
  return tasks_->has_ready() &&
         std::cmp_less(running(), tasks_->stage().execution.settings.concurrency);
}

bool ExecutionRun::start_next(Time now) {
  std::optional<Attempt> attempt = tasks_->start_next(now);
  if (attempt) unstarted_.push_back(std::move(*attempt));
  return attempt.has_value();
}

void ExecutionRun::finish(TaskId task, AttemptReport report, Time now) {
  tasks_->finish(task, std::move(report), now);
  // A resume that has yet to load was told of this task as it was before.
  if (unloaded_) unloaded_->tasks.push_back(entry_.tasks.back());
}

const JournalEntry* ExecutionRun::uncommitted() const {
  const bool empty = entry_.tasks.empty() && entry_.events.empty() && entry_.properties.empty() &&
                     !entry_.stage && !entry_.end && !entry_.release && unstarted_.empty();
  return empty ? nullptr : &entry_;
}

std::vector<Attempt> ExecutionRun::committed(Time now) {
  if (std::exchange(store_failing_, false)) {
    log(LogLevel::warning, "the store works again, and the execution goes on");
  }
  clear_entry();
  for (const Attempt& attempt : unstarted_) tasks_->start_clock(attempt, now);
  return std::exchange(unstarted_, {});
}

void ExecutionRun::clear_entry() {
  entry_ = {.lease = entry_.lease,
            .total_operations = entry_.total_operations,
            .finished_operations = entry_.finished_operations};
}

void ExecutionRun::pause(const std::string& cause, Time now) {
  paused_until_ = now + store_retry_interval;
  if (std::exchange(store_failing_, true)) return;
  log(LogLevel::error, fmt::format("an execution is paused until the store works: {}", cause));
}

void ExecutionRun::discard_entry(const std::string& cause, Time now) {
  log(LogLevel::error, "cannot store an execution's progress: " + cause);
  // The second time, there is nothing smaller left to try.
  if (std::exchange(discarded_, true)) return lose_lease(now);
  drop_unstarted_attempts(now);
  end_after_interrupting(ExecutionStatus::failed, "cannot store the execution's progress: " + cause,
                         "the execution failed", now);
}

void ExecutionRun::lose_lease(Time now) {
  drop_unstarted_attempts(now);
  lost_ = true;
  phase_ = Phase::ended;
  interrupt_at(now, "the execution was deleted, or taken over");
}

void ExecutionRun::drop_unstarted_attempts(Time now) {
  for (const Attempt& attempt : std::exchange(unstarted_, {})) {
    finish(attempt.task_id, {Outcome::failed("never started")}, now);
  }
  clear_entry();
}

std::optional<Time> ExecutionRun::next_timer(Time now) const {
  std::optional<Time> next;
  const auto consider = [&](std::optional<Time> time) {
    if (time && *time > now && (!next || *time < *next)) next = time;
  };
  consider(paused_until_);
  if (interrupt_at_) {
    consider(interrupt_at_);
    consider(*interrupt_at_ + stop_patience);
  }
  if (!tasks_) return next;
  consider(tasks_->next_timeout());
  if (phase_ == Phase::working) {
    consider(tasks_->next_retry());
    consider(failure_deadline());
    if (cut_short_at_) consider(*cut_short_at_ + stop_patience);
  }
  return next;
}

}  // namespace tutti
