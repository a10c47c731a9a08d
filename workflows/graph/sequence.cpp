#include "workflows/graph/sequence.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti {
namespace {

/// TOSCA promises an artifact its host to itself: two package managers would lock each other out.
std::string turn_of(const Operation& operation, const Instance& subject) {
  if (operation.artifacts.empty()) return {};
  return operation.host == "ORCHESTRATOR" ? subject.id : subject.host.value_or(subject.id);
}

std::optional<Task> task_for(const Instance& instance, const Instance& subject,
                             const Operations& operations, const std::string& name,
                             OnFailure on_failure) {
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
              .tolerance = on_failure.tolerance,
              .turn = turn_of(*operation, subject)};
}

}  // namespace

TaskId GraphDraft::add(Task task) {
  if (task.kind == Task::Kind::set_state) changed_.insert(task.instance);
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

const std::vector<GraphDraft::Incoming>& GraphDraft::incoming(const Topology& topology,
                                                              const Instance& target) {
  if (incoming_) return incoming_->get(target.id);
  auto& by_target = incoming_.emplace();
  std::set<std::pair<std::string_view, const Relationship*>> seen;
  for (const Instance& source : topology.instances()) {
    for (const Link& link : source.links) {
      const Relationship& relationship = topology.relationship_of(source, link);
      if (relationship.source_operations.empty() && relationship.target_operations.empty())
        continue;
      if (seen.emplace(link.target, &relationship).second)
        by_target[link.target].push_back({&source, &link});
    }
  }
  return by_target.get(target.id);
}

Sequence::Sequence(GraphDraft& draft, const Topology& topology, const Instance& instance,
                   TaskIds after)
    : draft_{draft},
      topology_{topology},
      instance_{instance},
      node_{topology.node_of(instance)},
      lifecycle_{lifecycle_of(topology.plan())},
      last_{std::move(after)} {}

bool Sequence::follows_a_state() const {
  return !next_state_.empty() || draft_.changes_state_of(instance_.id);
}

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
                            const SideFilter& chosen, const Map& extra_inputs) {
  Tasks tasks;
  for (const Link& link : instance_.links) {
    for (const bool on_target : {false, true}) {
      if (chosen(link, on_target))
        add_link_task(tasks, instance_, link, on_target, operation, on_failure);
    }
  }
  for (Task& task : tasks) task.extra_inputs = extra_inputs;
  add_together(std::move(tasks));
}

void Sequence::establish(const LinkFilter& chosen) {
  for (const Link& link : instance_.links) {
    if (chosen(link)) run_on_link(instance_, link, lifecycle_.establish, {});
  }
}

void Sequence::unlink(const LinkFilter& chosen, OnFailure on_failure) {
  std::for_each(instance_.links.rbegin(), instance_.links.rend(), [&](const Link& link) {
    if (chosen(link)) run_on_link(instance_, link, lifecycle_.unlink, on_failure);
  });
}

TaskIds Sequence::finish() {
  store_state();
  return std::move(last_);
}

Sequence::Tasks Sequence::node_task(const std::string& operation, OnFailure on_failure) const {
  Tasks tasks;
  if (auto task = task_for(instance_, instance_, node_.operations, operation, on_failure)) {
    tasks.push_back(std::move(*task));
  }
  return tasks;
}

void Sequence::add_link_task(Tasks& tasks, const Instance& source, const Link& link, bool on_target,
                             const std::string& operation, OnFailure on_failure) const {
  const Relationship& relationship = topology_.relationship_of(source, link);
  const Operations& side =
      on_target ? relationship.target_operations : relationship.source_operations;
  if (!side.contains(operation)) return;
  if (auto task = task_for(source, on_target ? topology_.at(link.target) : source, side, operation,
                           on_failure)) {
    // aiorchestra's `link` appends to a list of its source's.
    if (task->turn.empty() && !relationship.name.empty()) task->turn = source.id;
    task->link = link;
    task->on_target = on_target;
    tasks.push_back(std::move(*task));
  }
}

void Sequence::take(const LifecycleStep& step, OnFailure on_failure) {
  using On = LifecycleStep::On;
  if (step.on == On::incoming) {
    for (const GraphDraft::Incoming& one : draft_.incoming(topology_, instance_)) {
      run_on_link(*one.source, *one.link, {step.operation}, on_failure);
    }
    return;
  }
  if (step.on != On::node && step.on != On::host) {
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
    Tasks& tasks = by_relationship.at(link.relationship);
    if (step.on == LifecycleStep::On::relationships && !tasks.empty()) continue;
    for (const bool on_target : {false, true}) {
      add_link_task(tasks, instance_, link, on_target, step.operation, on_failure);
    }
  }
  if (step.on == LifecycleStep::On::links_in_reverse) std::ranges::reverse(by_relationship);
  for (Tasks& tasks : by_relationship) add_together(std::move(tasks));
}

void Sequence::run_on_link(const Instance& source, const Link& link, const Strings& operations,
                           OnFailure on_failure) {
  for (const std::string& operation : operations) {
    for (const bool on_target : {false, true}) {
      Tasks tasks;
      add_link_task(tasks, source, link, on_target, operation, on_failure);
      add_together(std::move(tasks));
    }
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
