#include "workflows/builtin/phases.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "workflows/builtin/subgraph_retries.hpp"

namespace tutti {
namespace {

constexpr const char* failure_note = "failure";

/// The memo is {phase, notes, retries, clearing}; the last while failed instances are uninstalled.
class Driver {
 public:
  Driver(const Phases& phases, const WorkflowState& state)
      : phases_{phases}, state_{state}, progress_{state}, retries_{state.memo["retries"]} {}

  Step next() {
    if (state_.previous == nullptr) return enter(phases_.begin());
    const auto phase = current_phase();
    const StageResult& stage = *state_.previous;
    if (state_.memo["clearing"].truthy()) return build(phase);

    if (phase->record != nullptr) phase->record(progress_, stage);
    if (stage.error.empty()) return enter(phase + 1);
    if (may_retry(*phase) && retries_.spend(stage, state_.subgraph_retries)) return retry(phase);
    if (!recovers(*phase)) return end(stage.error);
    progress_.notes().set(failure_note, stage.error);
    return enter(phase + 1);
  }

 private:
  using Position = Phases::const_iterator;

  [[nodiscard]] Position current_phase() const {
    const std::string& name = state_.memo["phase"].as_string();
    const auto phase = std::ranges::find(phases_, name, &Phase::name);
    if (phase == phases_.end()) throw invalid(fmt::format("the workflow has no phase '{}'", name));
    return phase;
  }

  [[nodiscard]] bool may_retry(const Phase& phase) const {
    return phase.retry != Phase::Retry::never && state_.subgraph_retries != 0;
  }

  [[nodiscard]] bool recovers(const Phase& phase) const {
    return phase.recovers != nullptr && phase.recovers(progress_);
  }

  Step enter(Position phase) {
    retries_ = SubgraphRetries{Value{}};
    for (; phase != phases_.end(); ++phase) {
      if (phase->prepare != nullptr) phase->prepare(progress_);
      if (!progress_.reason_to_give_up().empty()) break;
      if (TaskGraph graph = graph_of(*phase); !graph.empty()) return run(*phase, std::move(graph));
    }
    Step step = end(progress_.reason_to_give_up());
    step.restart_on_resume = !step.error.empty();
    return step;
  }

  Step retry(Position phase) {
    if (phase->retry != Phase::Retry::from_scratch) return build(phase);
    TaskGraph graph = clear_failed(progress_.topology(), *state_.previous);
    if (graph.empty()) return build(phase);
    Step step = run(*phase, std::move(graph));
    step.stage_name = "uninstall what failed, to try again";
    step.memo.as_map().set("clearing", true);
    return step;
  }

  Step build(Position phase) {
    TaskGraph graph = graph_of(*phase);
    return graph.empty() ? enter(phase + 1) : run(*phase, std::move(graph));
  }

  TaskGraph graph_of(const Phase& phase) {
    TaskGraph graph = phase.build != nullptr ? phase.build(progress_) : TaskGraph{};
    retries_.leave_out_finished(graph);
    for (std::string& warning : progress_.take_warnings()) {
      graph.push_back({.kind = Task::Kind::warning, .name = std::move(warning)});
    }
    return graph;
  }

  Step run(const Phase& phase, TaskGraph graph) {
    Step step{.change = progress_.total_change(),
              .graph = std::move(graph),
              .stage_name = std::string{phase.name},
              .handles_failure = may_retry(phase) || recovers(phase)};
    Map memo{{"phase", phase.name}, {"retries", retries_.memo()}};
    memo.set("notes", std::move(progress_.notes()));
    step.memo = std::move(memo);
    return step;
  }

  Step end(std::string error) {
    if (const Value* first = progress_.notes().find(failure_note)) {
      error = error.empty()
                  ? first->as_string()
                  : fmt::format("{}\nClearing up failed too: {}", first->as_string(), error);
    }
    return {.change = progress_.total_change(), .error = std::move(error)};
  }

  const Phases& phases_;
  const WorkflowState& state_;
  Progress progress_;
  SubgraphRetries retries_;
};

}  // namespace

bool is_recovering(const Progress& progress) {
  return progress.notes().contains(failure_note);
}

Step advance(const Phases& phases, const WorkflowState& state) {
  return Driver{phases, state}.next();
}

}  // namespace tutti
