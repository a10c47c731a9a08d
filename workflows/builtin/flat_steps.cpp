#include "workflows/builtin/flat_steps.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/model/tosca.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_steps = 100'000;
constexpr std::size_t max_inline_depth = 32;

/// A workflow's input hides the deployment's of the same name.
Value with_inputs(const Value& value, const Map& inputs) {
  if (const auto call = as_call(value); call && call->name == "tosca.get_input") {
    const std::string name = key_text(call->subject());
    if (const Value* input = inputs.find(name)) {
      const Value path = with_inputs(call->arguments, inputs);
      return value_at(*input, KeyPath{path.as_list()}.subspan(1), name);
    }
  }
  Value copy = value;
  if (copy.is_list()) {
    for (Value& item : copy.as_list()) item = with_inputs(item, inputs);
  } else if (copy.is_map()) {
    for (auto& entry : copy.as_map()) entry.second = with_inputs(entry.second, inputs);
  }
  return copy;
}

class Flattener {
 public:
  explicit Flattener(const Plan& plan) : plan_{plan} {}

  /// Returns the position of the part that has its preconditions; its steps follow that.
  std::size_t add_workflow(const std::string& name, const Map& given,
                           std::optional<std::size_t> inlined_by) {
    const Workflow* workflow = plan_.workflows.find(name);
    if (workflow == nullptr)
      throw invalid(fmt::format("there is no workflow '{}' to inline", name));
    if (contains(open_, name) || open_.size() == max_inline_depth) {
      throw invalid(fmt::format("workflows inline each other without end: {} -> {}",
                                join(open_, " -> "), name));
    }
    if (!workflow->task.starts_with(steps_task_prefix))
      return add_built_in(name, *workflow, inlined_by);
    open_.push_back(name);
    Map inputs = given;
    for (const auto& [input, declared] : workflow->parameters) {
      if (!inputs.contains(input)) inputs.set(input, declared.default_value.value_or(Value{}));
    }
    FlatStep entry{.name = fmt::format("workflow '{}'", name),
                   .preconditions = workflow->preconditions,
                   .head = steps_.size(),
                   .inlined_by = inlined_by};
    for (Precondition& one : entry.preconditions) one.clause = with_inputs(one.clause, inputs);
    const std::size_t start = add(std::move(entry));

    OrderedMap<Span> spans;
    for (const auto& [step_name, step] : workflow->steps) {
      spans.set(step_name,
                add_step({.name = fmt::format("step '{}' of workflow '{}'", step_name, name),
                          .written = &step,
                          .workflow = workflow,
                          .head = steps_.size(),
                          .inlined_by = inlined_by},
                         inputs));
    }
    connect(*workflow, spans, start);
    open_.pop_back();
    return start;
  }

  FlatSteps finish() && {
    std::vector<std::size_t> waiting;
    std::vector<std::vector<std::size_t>> followers(steps_.size());
    std::vector<std::size_t> order;
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      waiting.push_back(steps_[at].after.size());
      if (waiting.back() == 0) order.push_back(at);
      for (const std::size_t earlier : steps_[at].after) followers[earlier].push_back(at);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const std::size_t later : followers[order[next]]) {
        if (--waiting[later] == 0) order.push_back(later);
      }
    }
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      if (waiting[at] > 0) throw invalid(steps_[at].name + " waits for steps that form a cycle");
    }
    return {std::move(steps_), std::move(order)};
  }

 private:
  /// A step's first and last part. What it inlines lies between them.
  using Span = std::pair<std::size_t, std::size_t>;

  std::size_t add(FlatStep step) {
    if (steps_.size() == max_steps) {
      throw invalid(
          fmt::format("with those that it inlines, the workflow has over {} steps", max_steps));
    }
    steps_.push_back(std::move(step));
    return steps_.size() - 1;
  }

  /// As one step that delegates every node.
  std::size_t add_built_in(const std::string& name, const Workflow& workflow,
                           std::optional<std::size_t> inlined_by) {
    static const WorkflowStep everywhere;
    return add({.name = fmt::format("workflow '{}'", name),
                .written = &everywhere,
                .workflow = &workflow,
                .activities = {{"delegate", name}},
                .head = steps_.size(),
                .inlined_by = inlined_by});
  }

  void lead(std::size_t from, std::size_t to) {
    steps_[from].on_success.push_back(to);
    steps_[to].after.push_back(from);
  }

  Span add_step(const FlatStep& blank, const Map& inputs) {
    const std::size_t head = add(blank);
    steps_[head].filter = with_inputs(blank.written->filter, inputs);
    std::size_t part = head;
    for (StepActivity activity : blank.written->activities) {
      for (auto& entry : activity.inputs) entry.second = with_inputs(entry.second, inputs);
      if (activity.kind != "inline") {
        steps_[part].activities.push_back(std::move(activity));
        continue;
      }
      const std::size_t inner = add_workflow(activity.name, activity.inputs, head);
      const std::size_t rest = add(blank);
      lead(part, inner);
      lead(part, rest);
      for (std::size_t at = inner; at < rest; ++at) steps_[rest].after.push_back(at);
      part = rest;
    }
    return {head, part};
  }

  void connect(const Workflow& workflow, const OrderedMap<Span>& spans, std::size_t start) {
    OrderedMap<bool> named;
    for (const auto& entry : workflow.steps) {
      const Span own = spans.at(entry.first);
      const auto head_of = [&](const std::string& name) {
        if (!spans.contains(name)) {
          throw invalid(
              fmt::format("{} leads to '{}', which is no step", steps_[own.first].name, name));
        }
        named.set(name, true);
        return spans.at(name).first;
      };
      for (const std::string& next : entry.second.on_success) lead(own.second, head_of(next));
      for (const std::string& handler : entry.second.on_failure) {
        for (std::size_t at = own.first; at <= own.second; ++at) {
          steps_[at].on_failure.push_back(head_of(handler));
        }
      }
    }
    for (const auto& [name, span] : spans) {
      if (!named.contains(name)) lead(start, span.first);
    }
  }

  const Plan& plan_;
  std::vector<FlatStep> steps_;
  Strings open_;
};

}  // namespace

FlatSteps flatten(const Plan& plan, const std::string& workflow, const Map& inputs) {
  Flattener flattener{plan};
  flattener.add_workflow(workflow, inputs, std::nullopt);
  return std::move(flattener).finish();
}

}  // namespace tutti
