#include "tests/workflows/scheduler/rig.hpp"

#include <set>
#include <stdexcept>
#include <utility>

namespace tutti::testing {
namespace {

/// A simulation makes far too many commits to wait for a disk.
Path fastest_folder() {
  const Path memory = "/dev/shm";
  return std::filesystem::is_directory(memory) ? memory : std::filesystem::temp_directory_path();
}

std::string node_of(const std::string& instance) {
  return instance.substr(0, instance.rfind('_'));
}

}  // namespace

Task operation(const std::string& node, std::vector<TaskId> after) {
  return {.kind = Task::Kind::operation,
          .instance = node + "_1",
          .name = "op",
          .after = std::move(after)};
}

WorkflowFunction workflow_of(std::vector<TaskGraph> stages) {
  return [stages = std::move(stages)](const WorkflowState& state) -> Step {
    if (state.previous != nullptr && !state.previous->error.empty()) {
      return {.error = state.previous->error};
    }
    const auto next = state.memo.is_null() ? 0 : static_cast<std::size_t>(state.memo.as_integer());
    if (next == stages.size()) return {};
    return {.graph = stages[next], .memo = next + 1};
  };
}

Rig::Rig()
    : folder_{fastest_folder()},
      store{std::make_unique<FaultyDatabase>(place_.open_database(), faults),
            Cipher{Cipher::new_key()}} {
  registry.add({.name = "fake", .executors = {{"fake.run", Executor{}}}});
  registry.add({.name = "other", .executors = {{"other.run", Executor{}}}});
  options.find_workflow = [this](std::string_view task) { return workflows.get(task); };
  restart();
}

Key Rig::submit(const std::string& deployment, const std::vector<TaskGraph>& stages,
                const ExecutionSettings& settings, const Operation& op) {
  std::set<std::string> nodes;
  for (const TaskGraph& graph : stages) {
    for (const Task& task : graph) {
      if (!task.instance.empty()) nodes.insert(node_of(task.instance));
    }
  }
  std::optional<DeploymentRecord> record = store.deployments.find(tenant, deployment);
  if (!record) record = deploy(store, deployment, topology_of({nodes.begin(), nodes.end()}, op));
  workflows.set(deployment, workflow_of(stages));
  const Key key = store.executions.submit(execution_on(*record, settings), WhenBusy::queue).key;
  scheduler->attend(key);
  return key;
}

void Rig::settle() {
  do {
    next_timer = scheduler->step(now);
  } while (next_timer == now);
}

void Rig::pass(Duration time) {
  settle();
  const Time end = now + time;
  while (now < end) {
    now = std::min(end, next_timer.value_or(end));
    settle();
  }
}

void Rig::report(const std::string& node, Outcome outcome, std::vector<PropertyChange> changes) {
  scheduler->finish(running.at(node).id(), {std::move(outcome), std::move(changes)}, now);
  running.erase(node);
}

void Rig::finish(const std::string& node, Outcome outcome) {
  settle();
  report(node, std::move(outcome));
  settle();
}

void Rig::cancel(Key execution, CancelMode mode) {
  store.executions.cancel(execution, mode, now);
  scheduler->attend(execution);
  settle();
}

void Rig::resume(Key execution, bool force) {
  store.executions.resume(execution, force);
  scheduler->attend(execution);
  settle();
}

void Rig::restart() {
  running.clear();
  scheduler.emplace(Surroundings{store, registry, options}, [this](Attempt attempt) {
    if (on_start) on_start(attempt);
    started.push_back(node_of(attempt.task().instance));
    if (!running.emplace(started.back(), std::move(attempt)).second) {
      throw std::logic_error{started.back() + " runs twice at once"};
    }
  });
  scheduler->attend_to_all();
}

Strings Rig::running_nodes() const {
  Strings nodes;
  for (const auto& [node, attempt] : running) nodes.push_back(node);
  return nodes;
}

std::map<std::string, TaskProgress> Rig::progress(Key key) const {
  std::map<std::string, TaskProgress> by_node;
  const ListQuery query{.filters = {{"execution_id", {execution(key).id}}}};
  for (const OperationRecord& record : store.history.operations(tenant, query).items) {
    by_node[record.subject.node] = record.progress;
  }
  return by_node;
}

std::vector<EventRecord> Rig::events(Key key) const {
  return store.history.events(tenant, {.filters = {{"execution_id", {execution(key).id}}}}).items;
}

}  // namespace tutti::testing
