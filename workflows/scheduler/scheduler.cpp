#include "workflows/scheduler/scheduler.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/random.hpp"
#include "storage/cluster.hpp"
#include "storage/store_failure.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

/// How long a new execution waits for operations that a cancel left running on its deployment.
constexpr Duration leftover_grace = 5s;

constexpr Duration claim_retry_interval = 1s;

/// Otherwise one execution is at fault, and its trouble must not become the others'.
bool concerns_all(const std::exception& error) {
  return dynamic_cast<const StoreFailure*>(&error) != nullptr;
}

}  // namespace

Scheduler::Scheduler(const Surroundings& surroundings, StartAttempt start_attempt)
    : surroundings_{surroundings},
      start_attempt_{std::move(start_attempt)},
      owner_{surroundings.store.cluster() ? surroundings.store.cluster()->id() : random_uuid()},
      slots_{surroundings.options} {}

void Scheduler::attend(Key execution) {
  unattended_.insert(execution);
}

void Scheduler::add_event(AttemptId attempt, Event event) {
  runs_.at(attempt.execution).add_event(attempt.task, std::move(event));
}

void Scheduler::finish(AttemptId attempt, AttemptReport report, Time now) {
  runs_.at(attempt.execution).finish(attempt.task, std::move(report), now);
}

void Scheduler::wind_down(Time deadline) {
  wind_down_at_ = std::min(deadline, wind_down_at_.value_or(deadline));
}

bool Scheduler::has_wound_down(Time now) const {
  return wind_down_at_ && std::ranges::all_of(runs_, [&](const auto& entry) {
           const ExecutionRun& run = entry.second;
           if (run.uncommitted() == nullptr) return run.is_quiet(now);
           return run.is_quiet(now) && run.is_paused(now) && *wind_down_at_ <= now;
         });
}

std::optional<Time> Scheduler::step(Time now) {
  if (claim_again_at_ && *claim_again_at_ <= now) {
    claim_again_at_.reset();
    unattended_.merge(deferred_);
    attend_to_all();
  }
  if (survey_due_) survey(now);
  if (!unattended_.empty()) {
    commit(now);  // A claim is compared with what is stored, so results that have come in go first.
    claim(now);
  }
  advance(now);
  share_out_slots(now);
  const bool moved_on = commit(now);
  std::erase_if(runs_, [](const auto& entry) { return entry.second.is_released(); });
  for (auto won = superseding_.begin(); won != superseding_.end();) {
    if (runs_.contains(won->first)) {
      ++won;
      continue;
    }
    runs_.try_emplace(won->first, std::move(won->second), surroundings_, slots_, now);
    attend(won->first);
    won = superseding_.erase(won);
  }
  return moved_on ? now : next_timer(now);
}

void Scheduler::survey(Time now) {
  survey_due_ = false;
  for (const auto& [key, run] : runs_) attend(key);
  for (const Key key : queued_) attend(key);
  try {
    // Finishing a cancel runs nothing, so even a command does that for every execution.
    const Journal& journal = surroundings_.store.journal;
    const bool all = surroundings_.options.run_all;
    for (const Key key : all ? journal.unfinished() : journal.cancelling()) attend(key);
  } catch (const std::exception& error) {
    defer({}, error, now);
  }
}

void Scheduler::claim(Time now) {
  std::vector<Key> wanted;
  for (const Key key : std::exchange(unattended_, {})) {
    const auto run = runs_.find(key);
    if (run == runs_.end() || run->second.uncommitted() == nullptr) {
      wanted.push_back(key);
    } else {
      defer({key}, StoreFailure{"its progress is not stored yet"}, now);
    }
  }
  if (!wanted.empty()) claim_together(wanted, now);
}

void Scheduler::claim_together(const std::vector<Key>& wanted, Time now) {
  std::vector<Claim> claims;
  try {
    claims = surroundings_.store.journal.claim(
        wanted, owner_, now, surroundings_.store.cluster() ? Claiming::adopted : Claiming::any);
  } catch (const std::exception& error) {
    if (wanted.size() == 1 || concerns_all(error)) return defer(wanted, error, now);
    for (const Key key : wanted) claim_together({key}, now);
    return;
  }
  take_claims(wanted, std::move(claims), now);
}

void Scheduler::defer(const std::vector<Key>& executions, const std::exception& cause, Time now) {
  deferred_.insert(executions.begin(), executions.end());
  if (claim_again_at_) return;
  claim_again_at_ = now + claim_retry_interval;
  log(LogLevel::error, fmt::format("cannot take up an execution yet: {}", cause.what()));
}

void Scheduler::take_claims(const std::vector<Key>& wanted, std::vector<Claim> claims, Time now) {
  std::set<Key> deleted{wanted.begin(), wanted.end()};
  for (const Key key : wanted) queued_.erase(key);
  for (Claim& claim : claims) {
    const Key key = claim.lease.execution;
    deleted.erase(key);
    const auto run = runs_.find(key);
    if (run != runs_.end() && run->second.epoch() != claim.lease.epoch) {
      // What still runs under the old lease knows nothing of what was done since, and ends first.
      run->second.lose_lease(now);
      if (claim.fresh) superseding_.insert_or_assign(key, std::move(claim));
    } else if (run != runs_.end()) {
      run->second.take_note_of(std::move(claim), now);
    } else if (claim.fresh) {
      runs_.try_emplace(key, std::move(claim), surroundings_, slots_, now);
    } else if (claim.execution.status == ExecutionStatus::queued) {
      queued_.insert(key);
    }
  }
  for (const Key key : deleted) {
    if (const auto run = runs_.find(key); run != runs_.end()) run->second.lose_lease(now);
  }
}

void Scheduler::advance(Time now) {
  // A `delete` must not overtake the `create` that a cancel left running.
  std::multimap<Key, ExecutionRun*> leftovers;
  for (auto& [key, run] : runs_) {
    if (run.has_ended() && !run.is_quiet(now)) leftovers.emplace(run.deployment(), &run);
  }
  for (auto& [key, run] : runs_) {
    bool held = wind_down_at_.has_value();
    if (wind_down_at_) run.interrupt_at(*wind_down_at_, "Tutti is shutting down");
    if (!run.has_begun() && !run.has_ended()) {
      for (auto [left, end] = leftovers.equal_range(run.deployment()); left != end; ++left) {
        left->second->interrupt_at(now + leftover_grace, "another execution needs the deployment");
        held = true;
      }
    }
    run.advance(now, held);
  }
}

/// Each free slot goes to the execution that has the fewest, so a small one never queues behind a
/// large one. Among equals, the one that was served longest ago wins.
void Scheduler::share_out_slots(Time now) {
  if (!slots_.any_free()) return;
  using Bid = std::tuple<std::size_t, std::uint64_t, Key>;
  std::priority_queue<Bid, std::vector<Bid>, std::greater<>> bids;
  const auto bid = [&](const ExecutionRun& run) {
    if (run.wants_slot()) bids.emplace(run.running(), run.last_turn, run.key());
  };
  for (const auto& [key, run] : runs_) bid(run);
  while (slots_.any_free() && !bids.empty()) {
    ExecutionRun& run = runs_.at(std::get<Key>(bids.top()));
    bids.pop();
    if (!run.start_next(now)) continue;
    run.last_turn = ++turns_;
    bid(run);
  }
}

/// Says whether any execution got further.
bool Scheduler::commit(Time now) {
  std::vector<ExecutionRun*> runs;
  for (auto& [key, run] : runs_) {
    if (run.uncommitted() != nullptr && !run.is_paused(now)) runs.push_back(&run);
  }
  if (!runs.empty()) commit_together(runs, now);
  return std::ranges::any_of(runs, [&](const ExecutionRun* run) { return !run->is_paused(now); });
}

void Scheduler::commit_together(const std::vector<ExecutionRun*>& runs, Time now) {
  std::vector<const JournalEntry*> entries;
  entries.reserve(runs.size());
  for (const ExecutionRun* run : runs) entries.push_back(run->uncommitted());

  CommitResult result;
  try {
    result = surroundings_.store.journal.commit(entries);
  } catch (const std::exception& error) {
    if (runs.size() > 1 && !concerns_all(error)) {
      for (ExecutionRun* run : runs) commit_together({run}, now);
    } else if (is_unavailable(error)) {
      for (ExecutionRun* run : runs) run->pause(error.what(), now);
    } else {
      runs.front()->discard_entry(error.what(), now);
    }
    return;
  }

  for (const Key key : result.lost) runs_.at(key).lose_lease(now);
  for (ExecutionRun* run : runs) {
    const JournalEntry* entry = run->uncommitted();
    const bool ended = entry != nullptr && (entry->end || entry->release);
    for (Attempt& attempt : run->committed(now)) start_attempt_(std::move(attempt));
    if (ended && surroundings_.options.on_end) surroundings_.options.on_end(run->key());
  }
  if (result.added_schedules && surroundings_.options.on_ring) surroundings_.options.on_ring();
  for (const Key key : result.dequeued) {
    if (surroundings_.options.run_all || queued_.contains(key)) attend(key);
  }
}

std::optional<Time> Scheduler::next_timer(Time now) const {
  if (!unattended_.empty()) return now;
  std::optional<Time> next = claim_again_at_;
  for (const auto& [key, run] : runs_) {
    const std::optional<Time> timer = run.next_timer(now);
    if (timer && (!next || *timer < *next)) next = timer;
  }
  return next;
}

}  // namespace tutti
