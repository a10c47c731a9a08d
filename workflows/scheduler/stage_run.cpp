#include "workflows/scheduler/stage_run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "workflows/scheduler/task_text.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_failures_described = 5;

bool is_operation(const Task& task) {
  return task.kind == Task::Kind::operation;
}

TaskResult::State result_state(TaskState state) {
  switch (state) {
    case TaskState::succeeded:
      return TaskResult::State::succeeded;
    case TaskState::skipped:
      return TaskResult::State::skipped;
    case TaskState::tolerated:
      return TaskResult::State::tolerated;
    case TaskState::failed:
      return TaskResult::State::failed;
    default:
      return TaskResult::State::not_run;
  }
}

std::optional<Time> first_of(const std::set<std::pair<Time, TaskId>>& timers) {
  if (timers.empty()) return std::nullopt;
  return timers.begin()->first;
}

std::optional<TaskId> take_due(std::set<std::pair<Time, TaskId>>& timers, Time now) {
  if (timers.empty() || timers.begin()->first > now) return std::nullopt;
  return timers.extract(timers.begin()).value().second;
}

}  // namespace

StageRun::StageRun(std::shared_ptr<const Stage> stage, std::vector<TaskRecord> stored,
                   StageRun* earlier, const Surroundings& surroundings, Slots& slots,
                   JournalEntry& entry)
    : stage_{std::move(stage)},
      surroundings_{surroundings},
      slots_{slots},
      entry_{entry},
      schedule_{stage_->graph},
      progress_(stage_->graph.size()) {
  for (TaskRecord& task : stored) {
    progress_.at(task.task) = std::move(task.progress);
    if (!task.result.is_null()) results_[task.task] = std::move(task.result);
  }
  if (earlier == nullptr) return;
  running_ = std::exchange(earlier->running_, {});
  timeouts_ = std::exchange(earlier->timeouts_, {});
  for (const auto& attempt : running_) turns_.try_emplace(stage_->graph[attempt.first].turn);
}

void StageRun::advance(Time now) {
  while (const std::optional<TaskId> id = schedule_.take_unblocked()) admit(*id, now);
  while (const std::optional<TaskId> id = take_due(retries_, now)) make_ready(*id);
}

void StageRun::enforce_timeouts(Time now) {
  while (const std::optional<TaskId> id = take_due(timeouts_, now)) {
    running_.at(*id).stop.request_stop();
  }
}

/// Fresh tasks and those of a resumed stage take the same path: their stored state decides.
void StageRun::admit(TaskId id, Time now) {
  if (running_.contains(id)) return;
  const Task& task = stage_->graph[id];
  if (progress_[id].state == TaskState::started) {
    note_interrupted(id, "the process that ran it ended", now);
  } else if (progress_[id].state != TaskState::pending) {
    follow_state(id);
  } else if (task.only_if_succeeded &&
             progress_.at(*task.only_if_succeeded).state != TaskState::succeeded) {
    finish_as(id, TaskState::skipped);
  } else if (needs_worker(task)) {
    make_ready(id);
  } else {
    do_at_once(id, now);
  }
}

bool StageRun::needs_worker(const Task& task) const {
  if (stage_->execution.dry_run) return false;
  if (is_operation(task)) return true;
  return task.kind == Task::Kind::set_state && task.name == "deleted" &&
         surroundings_.options.on_host_deleted &&
         stage_->topology.at(task.instance).host == task.instance;
}

void StageRun::do_at_once(TaskId id, Time now) {
  const Task& task = stage_->graph[id];
  switch (task.kind) {
    case Task::Kind::barrier:
      break;
    case Task::Kind::set_state:
      if (!stage_->execution.dry_run) entry_.states.set(task.instance, task.name);
      add_event(id,
                {.at = now, .type = "workflow_node_event", .message = "Instance is " + task.name});
      break;
    case Task::Kind::operation:
      progress_[id].started_at = progress_[id].ended_at = now;
      add_task_event(id, "started", progress_[id], "dry run", now);
      add_task_event(id, "succeeded", progress_[id], "dry run", now);
      break;
    case Task::Kind::warning:
      add_event(id, {.at = now, .level = "warning", .message = task.name});
      break;
  }
  finish_as(id, TaskState::succeeded);
}

void StageRun::make_ready(TaskId id) {
  const Task& task = stage_->graph[id];
  if (!task.turn.empty()) {
    const auto [turn, is_free] = turns_.try_emplace(task.turn);
    if (!is_free) return turn->second.push(id);
  }
  const Plugin* plugin =
      is_operation(task)
          ? surroundings_.registry.find(operation_of(task, stage_->topology).task).plugin
          : nullptr;
  ready_[plugin != nullptr ? plugin->name : ""].emplace(schedule_.height(id), -std::int64_t{id});
  ++ready_count_;
}

void StageRun::pass_turn_on(TaskId id) {
  auto turn = turns_.extract(stage_->graph[id].turn);
  if (turn.empty() || turn.mapped().empty()) return;
  make_ready(turn.mapped().front());
  turn.mapped().pop();
  turns_[turn.key()] = std::move(turn.mapped());
}

std::optional<Attempt> StageRun::start_next(Time now) {
  OrderedMap<ReadyQueue>::Entry* best = nullptr;
  for (auto& queue : ready_) {
    if (queue.second.empty() || !slots_.free_for(queue.first)) continue;
    if (best == nullptr || best->second.top() < queue.second.top()) best = &queue;
  }
  if (best == nullptr) return std::nullopt;
  const auto id = static_cast<TaskId>(-best->second.top().second);
  best->second.pop();
  --ready_count_;
  slots_.take(best->first);

  const Task& task = stage_->graph[id];
  const RetryPolicy policy = policy_of(task);
  TaskProgress& progress = progress_[id];
  Running& attempt = running_[id];
  attempt.plugin = best->first;
  attempt.earlier_message = std::exchange(progress.message, {});

  if (is_operation(task)) {
    progress.state = TaskState::started;
    progress.max_retries = policy.max_retries;
    progress.started_at = progress.started_at.value_or(now);
    progress.ended_at = progress.due_at = std::nullopt;
    record(id);
    if (!progress.pending_since) add_task_event(id, "started", progress, "", now);
  }
  return Attempt{stage_, id, progress.retry_number, policy, attempt.stop.get_token()};
}

void StageRun::start_clock(const Attempt& attempt, Time now) {
  if (!attempt.policy.timeout) return;
  const Time deadline = now + *attempt.policy.timeout;
  running_.at(attempt.task_id).deadline = deadline;
  timeouts_.emplace(deadline, attempt.task_id);
}

RetryPolicy StageRun::policy_of(const Task& task) const {
  if (!is_operation(task)) return {};
  return RetryPolicy::of(task, operation_of(task, stage_->topology), stage_->execution.settings);
}

void StageRun::finish(TaskId task, AttemptReport report, Time now) {
  const Running attempt = std::move(running_.extract(task).mapped());
  slots_.give_back(attempt.plugin);
  pass_turn_on(task);
  if (attempt.deadline) timeouts_.erase({*attempt.deadline, task});
  for (PropertyChange& change : report.properties) entry_.properties.push_back(std::move(change));

  const bool done = report.outcome.kind == Outcome::Kind::done;
  if (!is_operation(stage_->graph[task])) {
    do_at_once(task, now);
  } else if (!done && !attempt.interruption.empty()) {
    note_interrupted(task, attempt.interruption, now);
  } else if (!done && attempt.stop.stop_requested()) {
    const Outcome timed_out = policy_of(stage_->graph[task]).timed_out(report.outcome.message);
    note_outcome(task, timed_out, attempt, now);
  } else {
    note_outcome(task, std::move(report.outcome), attempt, now);
  }
}

void StageRun::note_interrupted(TaskId id, std::string_view reason, Time now) {
  const Operation& operation = operation_of(stage_->graph[id], stage_->topology);
  add_event(id, {.at = now,
                 .level = "warning",
                 .message = task_message("interrupted", operation, progress_[id], reason)});
  progress_[id].state = TaskState::pending;
  record(id);
  make_ready(id);
}

void StageRun::note_outcome(TaskId id, Outcome outcome, const Running& attempt, Time now) {
  const bool is_error = outcome.kind >= Outcome::Kind::failed;
  const TaskProgress before = progress_[id];
  if (!outcome.result.is_null()) results_[id] = outcome.result;
  const TaskProgress& after = progress_[id] =
      policy_of(stage_->graph[id]).after(before, std::move(outcome), now);

  if (after.state != TaskState::rescheduled) {
    const char* verb = after.state == TaskState::succeeded ? "succeeded" : "failed";
    add_task_event(id, verb, before, after.message, now);
    if (after.state == TaskState::tolerated) {
      add_event(id, {.at = now, .level = "warning", .message = "The workflow goes on regardless"});
    }
    return finish_as(id, after.state);
  }
  const bool same_wait =
      before.pending_since && after.pending_since && after.message == attempt.earlier_message;
  if (!same_wait)
    add_task_event(id, is_error ? "failed" : "rescheduled", before, after.message, now);
  record(id);
  follow_state(id);
}

void StageRun::finish_as(TaskId id, TaskState state) {
  progress_[id].state = state;
  if (is_operation(stage_->graph[id]) && state != TaskState::failed) ++entry_.finished_operations;
  record(id);
  follow_state(id);
}

/// Acts on a task that is neither pending nor running.
void StageRun::follow_state(TaskId id) {
  const TaskProgress& progress = progress_[id];
  if (progress.state == TaskState::rescheduled) {
    retries_.emplace(progress.due_at.value(), id);
  } else if (progress.state == TaskState::failed) {
    failed_.push_back(id);
    if (!first_failure_ || progress.ended_at < first_failure_) first_failure_ = progress.ended_at;
  } else {
    schedule_.complete(id);
  }
}

void StageRun::record(TaskId id) {
  const Task& task = stage_->graph[id];
  if (task.kind == Task::Kind::barrier) return;  // A resume passes it again, to no effect.
  TaskRecord record{.stage = stage_->number, .task = id, .progress = progress_[id]};
  if (is_operation(task)) record.subject = subject_of(task, stage_->topology);
  if (const auto result = results_.find(id); result != results_.end())
    record.result = result->second;
  entry_.tasks.push_back(std::move(record));
}

void StageRun::add_event(TaskId task, Event event) {
  event.subject = subject_of(stage_->graph[task], stage_->topology);
  entry_.events.push_back(std::move(event));
}

void StageRun::add_task_event(TaskId id, std::string_view verb, const TaskProgress& attempt,
                              std::string_view detail, Time now) {
  const Operation& operation = operation_of(stage_->graph[id], stage_->topology);
  add_event(id, {.at = now,
                 .type = fmt::format("task_{}", verb),
                 .message = task_message(verb, operation, attempt, detail)});
}

void StageRun::interrupt(const std::string& reason) {
  for (auto& [id, attempt] : running_) {
    if (attempt.stop.request_stop()) attempt.interruption = reason;
  }
}

bool StageRun::drained() const {
  return running_.empty() && !has_ready() && retries_.empty();
}

std::optional<Time> StageRun::next_retry() const {
  return first_of(retries_);
}

std::optional<Time> StageRun::next_timeout() const {
  return first_of(timeouts_);
}

std::string StageRun::describe_failures() const {
  Strings lines;
  for (const TaskId id : failed_) {
    if (lines.size() == max_failures_described) {
      lines.push_back("and " + count_of(failed_.size() - lines.size(), "other failure"));
      break;
    }
    lines.push_back(describe_failure(stage_->graph[id], stage_->topology, progress_[id]));
  }
  return join(lines, "\n");
}

StageResult StageRun::result() const {
  StageResult result{.graph = stage_->graph, .error = describe_failures()};
  result.tasks.reserve(progress_.size());
  for (const TaskProgress& progress : progress_) {
    result.tasks.push_back({.state = result_state(progress.state), .error = progress.message});
  }
  for (const auto& [id, value] : results_) result.tasks[id].result = value;
  return result;
}

}  // namespace tutti
