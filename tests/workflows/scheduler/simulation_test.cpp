// Runs random executions, and crashes the scheduler at each of their commits in turn.
// TUTTI_SEEDS=N runs more seeds than the usual 500; TUTTI_FIRST_SEED=N repeats a failure.

#include <array>
#include <cstdlib>
#include <random>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/workflows/scheduler/rig.hpp"

using namespace std::chrono_literals;
using namespace tutti;
using namespace tutti::testing;

namespace {

constexpr int retries = 2;

/// How one operation behaves, whoever runs it and however often.
struct Script {
  Duration takes{};
  int failures = 0;  ///< Before it succeeds.
  Outcome failure;
  Duration pending_for{};  ///< From the start of the execution.
  std::set<std::string> needs;

  [[nodiscard]] bool is_doomed() const {
    return failures > (failure.kind == Outcome::Kind::fatal ? 0 : retries);
  }
};

/// All that a seed decides.
class Story {
 public:
  explicit Story(unsigned seed) : random_{seed} {
    for (int stage = between(1, 2); stage > 0; --stage) add_stage();
    concurrency = between(1, 4);
    if (between(0, 2) == 0) {
      cancel_at = Duration{between(0, 4'000)};
      cancel_mode = static_cast<CancelMode>(between(0, 2));
      resume_after = Duration{between(0, 1'500)};
      force_resume = between(0, 1) == 1;
    }
  }

  /// Whether all that the operation needs can succeed.
  [[nodiscard]] bool is_reached(const std::string& node) const {
    return std::ranges::none_of(scripts.at(node).needs,
                                [&](const auto& needed) { return scripts.at(needed).is_doomed(); });
  }

  std::vector<TaskGraph> stages;
  std::map<std::string, Script> scripts;
  int concurrency = 1;
  std::optional<Duration> cancel_at;
  CancelMode cancel_mode = CancelMode::cancel;
  Duration resume_after{};
  bool force_resume = false;

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

  void add_stage() {
    std::set<std::string> earlier_stages;
    for (const auto& [node, script] : scripts) earlier_stages.insert(node);
    TaskGraph& graph = stages.emplace_back();
    std::vector<std::set<std::string>> done_with;  // By task: the operations that it vouches for.
    for (int count = between(2, 6); count > 0; --count) {
      Task task;
      std::set<std::string> needs = earlier_stages;
      for (TaskId earlier = 0; earlier < graph.size(); ++earlier) {
        if (between(0, 3) != 0) continue;
        task.after.push_back(earlier);
        needs.insert(done_with[earlier].begin(), done_with[earlier].end());
      }
      if (!graph.empty() && between(0, 4) == 0) {
        graph.push_back(task);
        done_with.push_back(needs);
        continue;
      }
      const std::string node = "n" + std::to_string(scripts.size());
      scripts[node] = random_script(needs);
      needs.insert(node);
      graph.push_back(operation(node, task.after));
      graph.push_back({.kind = Task::Kind::set_state,
                       .instance = node + "_1",
                       .name = "started",
                       .after = {static_cast<TaskId>(graph.size() - 1)}});
      done_with.insert(done_with.end(), 2, needs);
    }
  }

  Script random_script(const std::set<std::string>& needs) {
    const std::array failures{Outcome::failed("x"), Outcome::failed("x", 3s), Outcome::retry("x"),
                              Outcome::fatal("x")};
    return {.takes = Duration{500 * between(0, 3)},
            .failures = between(0, 3) == 0 ? between(1, retries + 1) : 0,
            .failure = failures.at(static_cast<std::size_t>(between(0, 3))),
            .pending_for = between(0, 7) == 0 ? 2s : 0s,
            .needs = needs};
  }

  std::mt19937 random_;
};

/// Plays a story once: it is the workers and the user, and it checks each start.
class Performance {
 public:
  Performance(Rig& rig, const Story& story) : rig_{rig}, story_{story}, began_{rig.now} {
    rig.restart();
    rig.on_start = [this](const Attempt& attempt) { check_start(attempt); };
    key_ = rig.submit(
        "d", story.stages,
        {.task_retries = retries, .task_retry_interval = 1s, .concurrency = story.concurrency});
    if (story.cancel_at) user_acts_at_ = began_ + *story.cancel_at;
  }

  /// Returns how many commits there were.
  int play(int crash_at, bool after_writing) {
    rig_.faults = {.crash_at = crash_at, .crash_after_writing = after_writing};
    for (std::optional<Time> next = rig_.now; next; next = next_moment()) {
      rig_.now = *next;
      REQUIRE(rig_.now < began_ + 5min);
      try {
        act_as_workers();
        act_as_user();
      } catch (const Crash&) {
        rig_.restart();
        rig_.next_timer = rig_.now;
      }
    }
    const int commits = std::exchange(rig_.faults, {}).commits;
    check_end();
    rig_.store.deployments.remove(rig_.store.deployments.get(tenant, "d"), true);
    return commits;
  }

 private:
  [[nodiscard]] Time end_of(const std::string& node) const {
    return rig_.running.at(node).stop.stop_requested() ? rig_.now : ends_.at(node);
  }

  [[nodiscard]] std::optional<Time> next_moment() const {
    std::set<Time> moments;
    for (const auto& moment : {rig_.next_timer, user_acts_at_}) {
      if (moment) moments.insert(std::max(*moment, rig_.now));
    }
    for (const std::string& node : rig_.running_nodes()) moments.insert(end_of(node));
    if (moments.empty()) return std::nullopt;
    return *moments.begin();
  }

  [[nodiscard]] Outcome outcome_of(const std::string& node) const {
    const Script& script = story_.scripts.at(node);
    const Attempt& attempt = rig_.running.at(node);
    if (attempt.stop.stop_requested()) return Outcome::failed("stopped");
    if (rig_.now < began_ + script.pending_for) return Outcome::pending("x", 1s);
    return attempt.retry_number < script.failures ? script.failure : Outcome::done();
  }

  void act_as_workers() {
    std::map<std::string, std::pair<Outcome, int>> reported;
    for (const std::string& node : rig_.running_nodes()) {
      if (end_of(node) > rig_.now) continue;
      const Outcome outcome = outcome_of(node);
      const Attempt& attempt = rig_.running.at(node);
      if (!attempt.stop.stop_requested()) reported[node] = {outcome, attempt.retry_number};
      const bool done = outcome.kind == Outcome::Kind::done;
      rig_.report(node, outcome, {{node + "_1", {"done"}, done}});
    }
    rig_.settle();
    // No crash came between, so from here on the scheduler must remember these.
    for (const auto& [node, report] : reported) {
      const auto& [outcome, retry_number] = report;
      if (outcome.kind == Outcome::Kind::done) {
        finished_.insert(node);
      } else if (outcome.kind != Outcome::Kind::pending) {
        next_attempt_[node] = {retry_number + 1, rig_.now + outcome.delay.value_or(1s)};
      }
    }
  }

  /// Cancels, and later resumes. Like any client, it asks again if the daemon died on it.
  void act_as_user() {
    if (!user_acts_at_ || *user_acts_at_ > rig_.now) return;
    const ExecutionStatus status = rig_.execution(key_).status;
    if (status == ExecutionStatus::cancelled) {
      user_acts_at_ = rig_.now;
      resuming_ = true;
      next_attempt_.clear();
      rig_.resume(key_, story_.force_resume);
    } else if (has_ended(status) || resuming_) {
      user_acts_at_.reset();
    } else {
      if (status <= ExecutionStatus::started) rig_.cancel(key_, story_.cancel_mode);
      user_acts_at_ = rig_.now + story_.resume_after + 1ms;
    }
  }

  void check_start(const Attempt& attempt) {
    const std::string& node = attempt.stage->topology.at(attempt.task().instance).node;
    CAPTURE(node);
    const std::map<std::string, TaskProgress> stored = rig_.progress(key_);
    REQUIRE(stored.at(node).state == TaskState::started);
    for (const std::string& needed : story_.scripts.at(node).needs) {
      REQUIRE(stored.at(needed).state == TaskState::succeeded);
    }
    REQUIRE_FALSE(finished_.contains(node));
    REQUIRE(rig_.execution(key_).status == ExecutionStatus::started);
    REQUIRE(std::ssize(rig_.running) < story_.concurrency);
    if (const auto expected = next_attempt_.find(node); expected != next_attempt_.end()) {
      REQUIRE(attempt.retry_number >= expected->second.first);
      REQUIRE(rig_.now >= expected->second.second);
    }
    ends_[node] = rig_.now + story_.scripts.at(node).takes;
  }

  void check_end() const {
    std::map<std::string, int> successes;
    std::int64_t sequence = 0;
    for (const EventRecord& record : rig_.events(key_)) {
      if (record.sequence != ++sequence) FAIL("a gap in the events");
      if (record.event.type == "task_succeeded") ++successes[record.event.subject.node];
    }
    std::int64_t succeeded = 0;
    for (const InstanceRecord& record : rig_.store.instances.list(tenant, {}).items) {
      const std::string& node = record.instance.node;
      CAPTURE(node);
      const bool should = story_.is_reached(node) && !story_.scripts.at(node).is_doomed();
      REQUIRE(successes[node] == (should ? 1 : 0));
      REQUIRE((record.instance.state == "started") == should);
      REQUIRE(record.runtime_properties.get("done").truthy() == should);
      succeeded += successes[node];
    }
    const ExecutionRecord execution = rig_.execution(key_);
    const bool whole = succeeded == std::ssize(story_.scripts);
    REQUIRE(execution.status == (whole ? ExecutionStatus::terminated : ExecutionStatus::failed));
    REQUIRE(execution.finished_operations == succeeded);
    for (const auto& [node, task] : rig_.progress(key_)) REQUIRE(task.state != TaskState::started);
    REQUIRE(rig_.store.journal.unfinished().empty());
  }

  Rig& rig_;
  const Story& story_;
  Time began_;
  Key key_ = 0;
  std::optional<Time> user_acts_at_;
  bool resuming_ = false;
  std::map<std::string, Time> ends_;
  std::set<std::string> finished_;
  std::map<std::string, std::pair<int, Time>> next_attempt_;  ///< Its least number and time.
};

unsigned setting(const char* name, unsigned usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : usual;
}

}  // namespace

TEST_CASE("a crash at any commit loses nothing and repeats nothing finished", "[simulation]") {
  Rig rig;
  const unsigned first = setting("TUTTI_FIRST_SEED", 1);
  for (unsigned seed = first; seed < first + setting("TUTTI_SEEDS", 500); ++seed) {
    CAPTURE(seed);
    const Story story{seed};
    const int commits = Performance{rig, story}.play(-1, false);
    for (int commit = 0; commit < commits; ++commit) {
      const bool after_writing = (seed + static_cast<unsigned>(commit)) % 2 == 0;
      CAPTURE(commit, after_writing);
      Performance{rig, story}.play(commit, after_writing);
    }
  }
}
