#include "workflows/builtin/checks.hpp"

#include <set>
#include <tuple>
#include <utility>

#include "core/value_path.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti {
namespace {

constexpr const char* status_key = "status";
constexpr const char* previous_status_key = "previous_status";
constexpr const char* drift_key = "configuration_drift";

const char* link_drift_key(bool on_target) {
  return on_target ? "target_relationships_configuration_drift"
                   : "source_relationships_configuration_drift";
}

Value make_record(bool ok, Value result, Value task, Time now) {
  return Map{{"ok", ok},
             {"result", std::move(result)},
             {"task", std::move(task)},
             {"timestamp", format_time(now)}};
}

bool shows_drift(const Value& record) {
  return record["ok"].truthy() && record["result"].truthy();
}

void store_status(Instance& instance, Value record) {
  Value previous = instance.system_properties.get(status_key);
  instance.system_properties.set(previous_status_key, std::move(previous));
  instance.system_properties.set(status_key, std::move(record));
}

void store_link_drift(Instance& holder, const std::string& other, bool on_target, Value record) {
  change_at(holder.system_properties, {std::string{link_drift_key(on_target)}, other},
            std::move(record));
}

}  // namespace

TaskGraph status_checks(const Topology& topology, const InstanceIds& chosen, Order order,
                        OnFailure on_failure) {
  return build_graph(topology, order, [&](Sequence& sequence) {
    if (chosen.contains(sequence.instance().id)) {
      sequence.run(sequence.lifecycle().check_status, on_failure);
    }
  });
}

TaskGraph drift_checks(const Topology& topology, const InstanceIds& chosen, Order order,
                       OnFailure on_failure) {
  return build_graph(topology, order, [&](Sequence& sequence) {
    if (!chosen.contains(sequence.instance().id)) return;
    sequence.run(sequence.lifecycle().check_drift, on_failure);
    sequence.run_on_links(sequence.lifecycle().check_link_drift, on_failure,
                          [](const Link&, bool) { return true; });
  });
}

void record_checks(Progress& progress, const StageResult& stage) {
  InstanceEdits edits{progress.topology()};
  // Relationships between the same two instances share a record, which must keep any finding.
  std::set<std::tuple<std::string, std::string, bool>> findings;
  for (std::size_t id = 0; id < stage.graph.size(); ++id) {
    const Task& task = stage.graph[id];
    const TaskResult& result = stage.tasks[id];
    if (task.kind != Task::Kind::operation || result.state == TaskResult::State::not_run) continue;
    const bool ok = result.state == TaskResult::State::succeeded;
    Value record = make_record(ok, ok ? result.result : result.error, task.name, progress.now());
    Instance& subject = edits[subject_of(task)];
    if (task.link) {
      const std::string& other = task.on_target ? task.instance : task.link->target;
      const std::tuple side{subject.id, other, task.on_target};
      if (findings.contains(side)) continue;
      if (!ok || shows_drift(record)) findings.insert(side);
      store_link_drift(subject, other, task.on_target, std::move(record));
    } else if (task.name == progress.lifecycle().check_status) {
      store_status(subject, std::move(record));
    } else if (!is_advisory(operation_of(task, progress.topology()))) {
      subject.system_properties.set(drift_key, std::move(record));
    } else if (!has_drifted(subject)) {  // Else it would erase what an update still owes.
      record.as_map().set("advisory", true);
      subject.system_properties.set(drift_key, std::move(record));
    }
  }
  progress.change(edits.change());
}

std::optional<bool> last_status(const Instance& instance) {
  const Value& record = instance.system_properties.get(status_key);
  if (!record.is_map()) return std::nullopt;
  return record["ok"].truthy();
}

void note_healthy(Instance& instance, Time now) {
  store_status(instance, make_record(true, nullptr, nullptr, now));
}

bool is_advisory(const Operation& drift_check) {
  return drift_check.inputs.get("advisory") == true;
}

bool has_drifted(const Instance& instance) {
  const Value& record = instance.system_properties.get(drift_key);
  return shows_drift(record) && !record["advisory"].truthy();
}

const Value& drift_of(const Instance& instance) {
  return instance.system_properties.get(drift_key)["result"];
}

void note_drift(Instance& instance, Time now) {
  instance.system_properties.set(drift_key, make_record(true, true, nullptr, now));
}

void forget_drift(Instance& instance) {
  instance.system_properties.erase(drift_key);
}

bool has_drifted(const Instance& holder, const std::string& other, bool on_target) {
  return shows_drift(holder.system_properties.get(link_drift_key(on_target))[other]);
}

void note_drift(Instance& holder, const std::string& other, bool on_target, Time now) {
  store_link_drift(holder, other, on_target, make_record(true, true, nullptr, now));
}

void forget_drift(Instance& holder, const std::string& other, bool on_target) {
  // Overwritten, because erasing from a map takes time in proportion to its size.
  if (has_drifted(holder, other, on_target)) store_link_drift(holder, other, on_target, nullptr);
}

void forget_checks(Instance& instance) {
  for (const char* key :
       {status_key, previous_status_key, drift_key, link_drift_key(false), link_drift_key(true)}) {
    instance.system_properties.erase(key);
  }
}

Phases builtin::check_status() {
  const auto build = [](const Progress& now) {
    return status_checks(now.topology(), selected(now), requested_order(now, false), fail_at_once);
  };
  return {
      {.name = "check status", .prepare = check_filters, .build = build, .record = record_checks}};
}

Phases builtin::check_drift() {
  const auto build = [](const Progress& now) {
    return drift_checks(now.topology(), selected(now), requested_order(now, true), fail_at_once);
  };
  return {
      {.name = "check drift", .prepare = check_filters, .build = build, .record = record_checks}};
}

}  // namespace tutti
