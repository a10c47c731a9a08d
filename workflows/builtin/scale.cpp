#include <algorithm>
#include <utility>

#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/scale_request.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/topology_edit.hpp"

// A scale-out stores its instances and then installs them; a scale-in uninstalls its instances and
// then drops them. So whatever exists is always on record, in its true state.

namespace tutti {
namespace {

/// On each instance of a scale-out that has not succeeded yet: {entity, count} as they were before.
constexpr const char* unfinished_key = "unfinished_scale";

InstanceIds unfinished(const Topology& topology) {
  InstanceIds ids;
  for (const Instance& instance : topology.instances()) {
    if (instance.system_properties.contains(unfinished_key)) ids.insert(instance.id);
  }
  return ids;
}

void keep_unfinished(Progress& progress) {
  InstanceEdits edits{progress.topology()};
  for (const std::string& id : unfinished(progress.topology())) {
    edits[id].system_properties.erase(unfinished_key);
  }
  progress.change(edits.change());
}

void drop_unfinished(Progress& progress) {
  const Topology& topology = progress.topology();
  const InstanceIds dropped = unfinished(topology);
  if (dropped.empty()) return;
  std::vector<Instance> kept = topology.instances();
  std::erase_if(kept, [&dropped](const Instance& one) { return dropped.contains(one.id); });
  for (Instance& instance : kept) {
    std::erase_if(instance.links, [&](const Link& link) { return dropped.contains(link.target); });
  }
  const Value& before = topology.at(*dropped.begin()).system_properties.at(unfinished_key);
  TopologyChange change = change_to(topology, std::move(kept));
  change.plan =
      with_count(topology.plan(), before["entity"].as_string(), before["count"].as_integer());
  progress.change(std::move(change));
  forget_lost_links(progress);
}

OnFailure on_failure(const Progress& progress) {
  return OnFailure::ignore_if(progress.arguments().flag("ignore_failure"));
}

bool rolls_back(const Progress& progress) {
  return progress.arguments().flag("rollback_if_failed", true);
}

TaskGraph discard_unfinished(const Progress& progress) {
  return take_down(progress.topology(), unfinished(progress.topology()),
                   progress.lifecycle().discard, on_failure(progress));
}

/// What an earlier scale-out left stays, unless it is still broken and the user wants it gone.
void settle_leftovers(Progress& progress) {
  static_cast<void>(ScaleRequest{progress});
  static_cast<void>(rolls_back(progress));
  const bool broken = std::ranges::any_of(unfinished(progress.topology()), [&](const auto& id) {
    return !is_started(progress.topology().at(id));
  });
  if (!progress.arguments().flag("abort_started") || !broken) keep_unfinished(progress);
  owe_links_to(progress, unfinished(progress.topology()));
}

void add_instances(Progress& progress, const std::string& entity, const Topology& outcome) {
  const Topology& topology = progress.topology();
  const Map before{{"entity", entity}, {"count", count_in(topology.plan(), entity)}};
  TopologyChange change = change_to(topology, outcome.instances());
  for (Instance& instance : change.saved) {
    if (topology.find(instance.id) == nullptr)
      instance.system_properties.set(unfinished_key, before);
  }
  change.plan = outcome.plan();
  progress.change(std::move(change));
  prepare_to_bring_up(progress, unfinished(progress.topology()));
}

void begin_scaling(Progress& progress) {
  drop_unfinished(progress);
  const ScaleRequest request{progress};
  if (request.delta() == 0) return;
  const Topology outcome = request.outcome();
  if (request.delta() > 0) {
    add_instances(progress, request.entity(), outcome);
    return;
  }
  progress.note_ids("surplus", only_in(progress.topology(), outcome));
  prepare_to_take_down(progress, progress.noted_ids("surplus"));
  progress.notes().set("scale_in", Map{{"entity", request.entity()},
                                       {"count", count_in(outcome.plan(), request.entity())},
                                       {"layout", encode_layout(outcome.instances())}});
}

TaskGraph install_added(const Progress& progress) {
  return bring_up(progress.topology(), unfinished(progress.topology()));
}

void record_install(Progress& progress, const StageResult& stage) {
  record_bringing_up(progress, stage, unfinished(progress.topology()));
}

void keep_added_if_installed(Progress& progress) {
  if (!is_recovering(progress)) keep_unfinished(progress);
  owe_links_to(progress, unfinished(progress.topology()));
}

TaskGraph uninstall_surplus(const Progress& progress) {
  return take_down(progress.topology(), progress.noted_ids("surplus"),
                   progress.lifecycle().uninstall, on_failure(progress));
}

void drop_surplus(Progress& progress) {
  const Value& scale_in = progress.notes().get("scale_in");
  if (scale_in.is_null()) return;
  const Topology& before = progress.topology();
  const LinkNames former_links = link_names(before);
  TopologyChange change =
      change_to(before, decode_layout(scale_in["layout"], before, progress.noted_ids("surplus")));
  change.plan =
      with_count(before.plan(), scale_in["entity"].as_string(), scale_in["count"].as_integer());
  progress.change(std::move(change));
  forget_lost_links(progress);
  progress.notes().erase("scale_in");

  LinkNames moved = link_names(progress.topology());
  std::erase_if(moved, [&](const std::string& name) { return former_links.contains(name); });
  progress.note_ids("moved_links", moved);
}

/// An `all_to_one` link whose target has gone now leads to another.
TaskGraph establish_moved_links(const Progress& progress) {
  const Topology& topology = progress.topology();
  const LinkNames moved = progress.noted_ids("moved_links");
  if (moved.empty()) return {};
  return build_graph(topology, Order::targets_first, [&](Sequence& sequence) {
    if (!is_started(sequence.instance())) return;
    sequence.establish([&](const Link& link) {
      return moved.contains(link_name(topology, sequence.instance(), link));
    });
  });
}

}  // namespace

Phases builtin::scale() {
  using Retry = Phase::Retry;
  return {
      {.name = "abort",
       .prepare = settle_leftovers,
       .build = discard_unfinished,
       .retry = Retry::again},
      {.name = "install",
       .prepare = begin_scaling,
       .build = install_added,
       .record = record_install,
       .retry = Retry::from_scratch,
       .recovers = rolls_back},
      {.name = "rollback",
       .prepare = keep_added_if_installed,
       .build = discard_unfinished,
       .retry = Retry::again},
      {.name = "uninstall",
       .prepare = drop_unfinished,
       .build = uninstall_surplus,
       .retry = Retry::again},
      {.name = "establish", .prepare = drop_surplus, .build = establish_moved_links},
  };
}

}  // namespace tutti
