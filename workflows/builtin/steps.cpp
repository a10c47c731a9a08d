#include "workflows/builtin/steps.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/step_tasks.hpp"

// A stage holds every step that can be planned now. A step with a condition cannot be until those
// before it have run, since it asks what they have done; nor can the answer to a failure.

namespace tutti {
namespace {

/// The memo holds, by a step's position: `outcomes` (true or false, once it has run), `passed`
/// (what its filter let through) and `running` (its tasks in the stage, from and to). `handlers`
/// are the steps that `failure` has called for.
class StepsRun {
 public:
  StepsRun(const std::string& name, const WorkflowState& state)
      : name_{name},
        state_{state},
        flat_{flatten(state.topology.plan(), name, state.parameters)},
        outcomes_{noted("outcomes")},
        passed_{noted("passed")},
        handlers_{noted("handlers")},
        failure_{state.memo["failure"]} {}

  Step next() {
    if (state_.previous == nullptr) {
      for (const FlatStep& step : flat_.steps) check_step(step, state_.topology.plan());
      outcomes_ = passed_ = handlers_ = {};
      failure_ = {};
    } else if (!record(*state_.previous)) {
      return end(state_.previous->error);
    }
    for (;;) {
      GraphDraft draft;
      Map running;
      if (std::string unmet = plan_stage(draft, running); !unmet.empty()) {
        return {.error = std::move(unmet), .restart_on_resume = state_.previous == nullptr};
      }
      if (running.empty()) return failure_.is_null() ? settle_states() : end({});
      if (draft.size() > 0) return stage(std::move(draft).finish(), std::move(running));
      for (const auto& entry : running) outcomes_.set(entry.first, true);
    }
  }

 private:
  static std::string key(std::size_t step) { return std::to_string(step); }

  [[nodiscard]] Map noted(std::string_view name) const {
    return state_.memo[name].is_map() ? state_.memo[name].as_map() : Map{};
  }

  [[nodiscard]] bool has_succeeded(std::size_t step) const {
    return outcomes_.get(key(step)).truthy();
  }

  /// False if something failed that no step answers.
  bool record(const StageResult& stage) {
    using State = TaskResult::State;
    const Map running = noted("running");
    bool answered = false;
    for (const std::size_t at : flat_.order) {
      const Value* range = running.find(key(at));
      if (range == nullptr) continue;
      const FlatStep& step = flat_.steps[at];
      const auto any_is = [&](State state) {
        return std::any_of(stage.tasks.begin() + range->as_list()[0].as_integer(),
                           stage.tasks.begin() + range->as_list()[1].as_integer(),
                           [&](const TaskResult& task) { return task.state == state; });
      };
      const auto held_it_up = [&](std::size_t one) {
        return running.contains(key(one)) && !has_succeeded(one);
      };
      if (any_is(State::failed)) {
        outcomes_.set(key(at), false);
        for (const std::size_t handler : step.on_failure) {
          answered = answered || !handlers_.contains(key(handler));
          handlers_.set(key(handler), true);
        }
      } else if (!any_is(State::not_run) && std::ranges::none_of(step.after, held_it_up)) {
        outcomes_.set(key(at), true);
      }
    }
    if (answered) failure_ = with_failure(stage.error);
    return stage.error.empty() || answered;
  }

  /// Those that the start leads to or, after a failure, those that its handlers do.
  [[nodiscard]] std::vector<bool> steps_in_play() const {
    std::vector<bool> in_play(flat_.steps.size());
    in_play[0] = handlers_.empty();
    for (const std::size_t at : flat_.order) {
      if (handlers_.contains(key(at))) in_play[at] = true;
      if (!in_play[at]) continue;
      for (const std::size_t later : flat_.steps[at].on_success) in_play[later] = true;
    }
    return in_play;
  }

  /// Whether it lies in a step whose filter let nothing through.
  [[nodiscard]] bool is_passed_over(const FlatStep& step) const {
    if (!step.inlined_by) return false;
    const Value* passed = passed_.find(key(*step.inlined_by));
    return (passed != nullptr && !passed->truthy()) ||
           is_passed_over(flat_.steps[*step.inlined_by]);
  }

  /// Returns the precondition that stands in its way, if any.
  std::string plan_stage(GraphDraft& draft, Map& running) {
    const std::vector<bool> in_play = steps_in_play();
    std::vector<TaskIds> ends(flat_.steps.size());
    for (const std::size_t at : flat_.order) {
      if (!in_play[at] || outcomes_.contains(key(at))) continue;
      const FlatStep& step = flat_.steps[at];
      TaskIds after;
      bool waits = false;
      for (const std::size_t earlier : step.after) {
        if (!in_play[earlier] || has_succeeded(earlier)) continue;
        waits = waits || !running.contains(key(earlier));
        after.insert(after.end(), ends[earlier].begin(), ends[earlier].end());
      }
      const bool has_condition = !step.filter.is_null() || !step.preconditions.empty();
      if (waits || (has_condition && !after.empty())) continue;

      const std::size_t first = draft.size();
      ends[at] = std::move(after);
      if (!is_passed_over(step)) {
        if (std::string unmet = has_condition ? judge(at) : ""; !unmet.empty()) return unmet;
        const Value* passed = passed_.find(key(step.head));
        const Strings names = passed != nullptr ? passed->as_strings() : Strings{};
        const InstanceIds chosen{names.begin(), names.end()};
        ends[at] = add_step_tasks(step, passed != nullptr ? &chosen : nullptr, state_.topology,
                                  draft, std::move(ends[at]));
      }
      running.set(key(at), List{first, draft.size()});
    }
    return {};
  }

  std::string judge(std::size_t at) {
    const FlatStep& step = flat_.steps[at];
    if (!step.filter.is_null()) {
      passed_.set(key(at), apply_filter(step, state_.topology, *state_.environment));
    }
    return unmet_precondition(step, state_.topology, *state_.environment);
  }

  Step stage(TaskGraph graph, Map running) {
    const auto has_handler = [](const FlatStep& step) { return !step.on_failure.empty(); };
    Map memo{{"outcomes", outcomes_}, {"passed", passed_}, {"handlers", handlers_}};
    memo.set("running", std::move(running));
    memo.set("failure", failure_);
    return {.graph = std::move(graph),
            .stage_name = failure_.is_null() ? "" : "on failure",
            .memo = std::move(memo),
            .handles_failure = std::ranges::any_of(flat_.steps, has_handler)};
  }

  /// A workflow that stands in for install or uninstall need not set every state itself.
  Step settle_states() {
    if (name_ != "install" && name_ != "uninstall") return {};
    TaskGraph graph;
    for (const Instance& instance : state_.topology.instances()) {
      if (name_ == "install" ? is_started(instance) : !is_present(instance)) continue;
      graph.push_back({.kind = Task::Kind::set_state,
                       .instance = instance.id,
                       .name = name_ == "install" ? "started" : "deleted"});
    }
    return graph.empty() ? Step{} : stage(std::move(graph), {});
  }

  [[nodiscard]] std::string with_failure(const std::string& error) const {
    if (failure_.is_null()) return error;
    if (error.empty()) return failure_.as_string();
    return fmt::format("{}\nA step that answered it failed too: {}", failure_.as_string(), error);
  }

  /// Once steps have answered a failure, there is nothing to go on from.
  [[nodiscard]] Step end(const std::string& error) const {
    return {.error = with_failure(error), .restart_on_resume = !failure_.is_null()};
  }

  const std::string& name_;
  const WorkflowState& state_;
  FlatSteps flat_;
  Map outcomes_;
  Map passed_;
  Map handlers_;
  Value failure_;
};

}  // namespace

Step advance_steps(const std::string& name, const WorkflowState& state) {
  Step step = StepsRun{name, state}.next();
  const bool begins_uninstall = name == "uninstall" && state.previous == nullptr;
  const bool ends_install = name == "install" && !step.graph;
  if ((begins_uninstall || ends_install) && step.error.empty()) {
    step.change = without_debts(state.topology, all_instances(state.topology));
  }
  return step;
}

}  // namespace tutti
