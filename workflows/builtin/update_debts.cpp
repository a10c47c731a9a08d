#include "workflows/builtin/update_debts.hpp"

#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/outcomes.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/update_changes.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti {
namespace {

void update_in_place(Sequence& sequence, const Topology& topology, OnFailure on_failure) {
  const Instance& instance = sequence.instance();
  const Lifecycle& lifecycle = sequence.lifecycle();
  if (must_be_kept(topology, instance)) on_failure = {};
  if (has_drifted(instance) && lifecycle.update.is_offered_by(sequence.node())) {
    sequence.run_until_failure(lifecycle.update.operations, on_failure);
  }
  sequence.run_on_links(lifecycle.update_link, on_failure, [&](const Link& link, bool on_target) {
    const Instance& target = topology.at(link.target);
    if (!is_started(target)) return false;
    return on_target ? has_drifted(target, instance.id, true)
                     : has_drifted(instance, target.id, false);
  });
}

}  // namespace

void owe_what_goes(Progress& progress, const InstanceIds& going, const LinkNames& cut) {
  const Topology& topology = progress.topology();
  InstanceEdits edits{topology};
  for (const Instance& instance : topology.instances()) {
    if (!is_present(instance)) continue;
    if (going.contains(instance.id)) {
      owe_install(edits[instance.id]);
      continue;
    }
    for (const Link& link : instance.links) {
      const std::string name = link_name(topology, instance, link);
      if (going.contains(link.target) || cut.contains(name)) owe_link(edits[instance.id], name);
    }
  }
  progress.change(edits.change());
}

TaskGraph take_down_and_cut(const Progress& progress, const InstanceIds& going,
                            const LinkNames& cut) {
  const Topology& topology = progress.topology();
  const OnFailure on_failure = OnFailure::ignore_if(progress.arguments().flag("ignore_failure"));
  return build_graph(topology, Order::sources_first, [&](Sequence& sequence) {
    const Instance& instance = sequence.instance();
    if (going.contains(instance.id)) {
      sequence.follow(sequence.lifecycle().discard, on_failure);
    } else if (is_present(instance)) {
      const auto is_cut = [&](const Link& link) {
        return !going.contains(link.target) && cut.contains(link_name(topology, instance, link));
      };
      sequence.unlink(is_cut, on_failure);
      unlink_from(sequence, topology, going);
    }
  });
}

TaskGraph pay_debts(const Topology& topology, OnFailure on_failure) {
  return build_graph(topology, Order::targets_first, [&](Sequence& sequence) {
    if (is_owed_install(sequence.instance())) {
      sequence.follow(sequence.lifecycle().install);
    } else if (is_started(sequence.instance())) {
      update_in_place(sequence, topology, on_failure);
      establish_owed_links(sequence, topology, [&topology](const Link& link) {
        const Instance& target = topology.at(link.target);
        return is_started(target) || is_owed_install(target);
      });
    }
  });
}

InstanceIds record_payments(Progress& progress, const StageResult& stage) {
  record_bringing_up(progress, stage, all_instances(progress.topology()));
  const Topology& topology = progress.topology();
  const OrderedMap<InstanceOutcome> outcomes = outcomes_of(stage);
  InstanceEdits edits{topology};
  InstanceIds failed;
  for (const Instance& instance : topology.instances()) {
    const InstanceOutcome& outcome = outcomes.get(instance.id);
    if (outcome.tolerated_failure) failed.insert(instance.id);
    if (!outcome.finished) continue;
    if (!outcome.tolerated_failure && outcomes.contains(instance.id) &&
        progress.lifecycle().update.is_offered_by(topology.node_of(instance))) {
      forget_drift(edits[instance.id]);
    }
  }
  for (std::size_t id = 0; id < stage.graph.size(); ++id) {
    const Task& task = stage.graph[id];
    if (task.link && task.name == progress.lifecycle().update_link &&
        stage.tasks[id].state == TaskResult::State::succeeded) {
      const std::string& other = task.on_target ? task.instance : task.link->target;
      forget_drift(edits[subject_of(task)], other, task.on_target);
    }
  }
  progress.change(edits.change());
  return failed;
}

}  // namespace tutti
