#include "workflows/graph/sequence.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti {
namespace {

std::optional<Task> task_for(const Instance& instance, const Operations& operations,
                             const std::string& name, OnFailure on_failure) {
  const Operation* operation = operations.find(name);
  if (operation == nullptr || operation->task.starts_with("cloudify_agent.")) return std::nullopt;
  if (operation->task.starts_with("diamond_agent.")) {
    return Task{.kind = Task::Kind::warning,
                .instance = instance.id,
                .name = fmt::format("skipped {}: Diamond monitoring needs an agent", name)};
  }
  return Task{.kind = Task::Kind::operation,
              .instance = instance.id,
              .name = name,
              .retry_errors = on_failure.retry,
              .tolerance = on_failure.tolerance};
}

}  // namespace

TaskId GraphDraft::add(Task task) {
  graph_.push_back(std::move(task));
  return static_cast<TaskId>(graph_.size() - 1);
}

TaskIds GraphDraft::join(TaskIds tasks) {
  std::sort(tasks.begin(), tasks.end());
  tasks.erase(std::unique(tasks.begin(), tasks.end()), tasks.end());
  if (tasks.size() <= 1) return tasks;
  const auto [barrier, is_new] = barriers_.try_emplace(tasks);
  if (is_new) barrier->second = add({.after = std::move(tasks)});
  return {barrier->second};
}

Sequence::Sequence(GraphDraft& draft, const Topology& topology, const Instance& instance,
                   TaskIds after)
    : draft_{draft},
      instance_{instance},
      node_{topology.node_of(instance)},
      lifecycle_{lifecycle_of(topology.plan())},
      last_{std::move(after)} {}

void Sequence::follow(const LifecycleSteps& steps, OnFailure on_failure) {
  for (const LifecycleStep& step : steps) {
    if (!contains(step.skipped_in, instance_.state)) take(step, on_failure);
    if (auto* mark = marks_ != nullptr ? marks_->find(step.operation) : nullptr) *mark = last_;
  }
}

void Sequence::run(const std::string& operation, OnFailure on_failure, const Map& extra_inputs) {
  Tasks tasks = node_task(operation, on_failure);
  for (Task& task : tasks) task.extra_inputs = extra_inputs;
  add_together(std::move(tasks));
}

void Sequence::run_until_failure(const Strings& operations, OnFailure on_failure) {
  std::optional<TaskId> previous;
  for (const std::string& operation : operations) {
    Tasks tasks = node_task(operation, on_failure);
    if (tasks.empty()) continue;
    tasks.front().only_if_succeeded = previous;
    add_together(std::move(tasks));
    previous = last_.front();
  }
}

void Sequence::run_on_links(const std::string& operation, OnFailure on_failure,
                            const SideFilter& chosen) {
  Tasks tasks;
  for (const Link& link : instance_.links) {
    for (const bool on_target : {false, true}) {
      if (chosen(link, on_target)) add_link_task(tasks, link, on_target, operation, on_failure);
    }
  }
  add_together(std::move(tasks));
}

void Sequence::establish(const LinkFilter& chosen) {
  for (const Link& link : instance_.links) {
    if (chosen(link)) run_on_link(link, lifecycle_.establish, {});
  }
}

void Sequence::unlink(const LinkFilter& chosen, OnFailure on_failure) {
  std::for_each(instance_.links.rbegin(), instance_.links.rend(), [&](const Link& link) {
    if (chosen(link)) run_on_link(link, lifecycle_.unlink, on_failure);
  });
}

TaskIds Sequence::finish() {
  store_state();
  return std::move(last_);
}

Sequence::Tasks Sequence::node_task(const std::string& operation, OnFailure on_failure) const {
  Tasks tasks;
  if (auto task = task_for(instance_, node_.operations, operation, on_failure)) {
    tasks.push_back(std::move(*task));
  }
  return tasks;
}

void Sequence::add_link_task(Tasks& tasks, const Link& link, bool on_target,
                             const std::string& operation, OnFailure on_failure) const {
  const Relationship& relationship = node_.relationships.at(link.relationship);
  const Operations& side =
      on_target ? relationship.target_operations : relationship.source_operations;
  if (auto task = task_for(instance_, side, operation, on_failure)) {
    task->link = link;
    task->on_target = on_target;
    tasks.push_back(std::move(*task));
  }
}

void Sequence::take(const LifecycleStep& step, OnFailure on_failure) {
  using On = LifecycleStep::On;
  if (step.on == On::links || step.on == On::links_in_reverse) {
    run_by_relationship(step, on_failure);
    return;
  }
  if (step.on == On::host && node_.host != node_.name) return;
  if (!step.operation.empty()) {
    Tasks tasks = node_task(step.operation, on_failure);
    if (tasks.empty()) return;
    tasks.front().until_truthy = step.until_truthy;
    if (!step.state_before.empty()) next_state_ = step.state_before;
    add_together(std::move(tasks));
  }
  if (!step.state_after.empty()) next_state_ = step.state_after;
}

void Sequence::run_by_relationship(const LifecycleStep& step, OnFailure on_failure) {
  std::vector<Tasks> by_relationship(node_.relationships.size());
  for (const Link& link : instance_.links) {
    for (const bool on_target : {false, true}) {
      add_link_task(by_relationship.at(link.relationship), link, on_target, step.operation,
                    on_failure);
    }
  }
  if (step.on == LifecycleStep::On::links_in_reverse) std::ranges::reverse(by_relationship);
  for (Tasks& tasks : by_relationship) add_together(std::move(tasks));
}

void Sequence::run_on_link(const Link& link, const std::string& operation, OnFailure on_failure) {
  for (const bool on_target : {false, true}) {
    Tasks tasks;
    add_link_task(tasks, link, on_target, operation, on_failure);
    add_together(std::move(tasks));
  }
}

void Sequence::add_together(Tasks tasks) {
  if (tasks.empty()) return;
  store_state();
  const TaskIds before = tasks.size() > 1 ? draft_.join(std::move(last_)) : std::move(last_);
  last_ = {};
  for (Task& task : tasks) {
    task.after = before;
    last_.push_back(draft_.add(std::move(task)));
  }
}

void Sequence::store_state() {
  if (next_state_.empty()) return;
  last_ = {draft_.add({.kind = Task::Kind::set_state,
                       .instance = instance_.id,
                       .name = std::exchange(next_state_, {}),
                       .after = std::move(last_)})};
}

}  // namespace tutti
