#include "workflows/builtin/update_decide.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/model/plan_codec.hpp"
#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/heal.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/update_changes.hpp"
#include "workflows/builtin/update_debts.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti {
namespace {

/// With no new plan, an update only mends drift.
Topology destination(const Progress& progress) {
  const Topology& current = progress.topology();
  const Value* target = progress.notes().find("target");
  Plan plan =
      target != nullptr ? keep_scaled_counts(decode_plan(*target), current.plan()) : current.plan();
  std::vector<Instance> instances = reexpand(plan, current);
  return {std::move(plan), std::move(instances)};
}

/// What an earlier update left unfinished may have lost its support since. `install` takes over.
void drop_unsupported_debts(Progress& progress, const Topology& next) {
  const Topology& current = progress.topology();
  const Strings listed = instance_ids(progress, "reinstall_list");
  InstanceIds coming(listed.begin(), listed.end());
  if (!update_flags(progress).skip_install) coming.merge(only_in(next, current));
  for (const Instance& instance : current.instances()) {
    if (is_owed_install(instance)) coming.insert(instance.id);
  }
  progress.change(without_debts(current, unsupported_among(next, coming)));
}

void compare_nodes(Progress& progress, const Topology& next) {
  const Topology& current = progress.topology();
  const Strings listed = instance_ids(progress, "reinstall_list");
  InstanceIds forced(listed.begin(), listed.end());
  InstanceIds running;
  InstanceIds changed;
  for (const auto& [name, after] : next.plan().nodes) {
    const Node* before = current.plan().nodes.find(name);
    if (before == nullptr) continue;
    const bool differs = made_differently(*before, after, next.plan());
    for (const Instance* instance : current.instances_of(name)) {
      if (next.find(instance->id) == nullptr) continue;
      if (is_owed_install(*instance)) forced.insert(instance->id);
      if (!is_started(*instance) || forced.contains(instance->id)) continue;
      running.insert(instance->id);
      if (differs && !has_drifted(*instance)) changed.insert(instance->id);
    }
  }
  progress.note_ids("forced", forced);
  progress.note_ids("running", running);
  progress.note_ids("changed", changed);
}

void compare_links(Progress& progress, const Topology& next) {
  const Topology& current = progress.topology();
  const LinkNames kept = link_names(next);
  const bool skip_uninstall = update_flags(progress).skip_uninstall;
  LinkNames cut;
  LinkNames changed;
  for (const Instance& source : current.instances()) {
    if (!is_present(source) || next.find(source.id) == nullptr) continue;
    for (const Link& link : source.links) {
      std::string name = link_name(current, source, link);
      if (!kept.contains(name)) {
        if (!skip_uninstall) cut.insert(std::move(name));
        continue;
      }
      const Relationship& before = current.relationship_of(source, link);
      const Relationship& after =
          *counterpart(current.node_of(source), before, next.node_of(source));
      if (!made_differently(before, after, next.plan())) continue;
      (implements(after, progress.lifecycle().update_link) ? changed : cut).insert(std::move(name));
    }
  }
  progress.note_ids("cut_links", cut);
  progress.note_ids("changed_links", changed);
}

bool has_drift_checks(const Plan& plan) {
  const Lifecycle& lifecycle = lifecycle_of(plan);
  return std::ranges::any_of(plan.nodes, [&lifecycle](const auto& entry) {
    const Operation* check = entry.second.operations.find(lifecycle.check_drift);
    return (check != nullptr && !is_advisory(*check)) ||
           std::ranges::any_of(entry.second.relationships, [&](const Relationship& relationship) {
             return implements(relationship, lifecycle.check_link_drift);
           });
  });
}

void enter_drift_view(Progress& progress, const Topology& next) {
  TopologyChange view = view_for_drift_checks(progress.topology(), next);
  use_blueprint(view, progress.notes().get("new_blueprint"));
  InstanceIds stand_ins;
  for (Instance& instance : view.saved) {
    stand_ins.insert(instance.id);
    owe_install(instance);
  }
  // The view hides what has changed. Should the update be abandoned in it, the next must know.
  for (const std::string& id : progress.noted_ids("changed")) {
    note_drift(view.saved.emplace_back(progress.topology().at(id)), progress.now());
  }
  progress.note_ids("stand_ins", stand_ins);
  progress.notes().set("old_plan", encode(progress.topology().plan()));
  progress.change(std::move(view));
}

void leave_drift_view(Progress& progress) {
  const Value* old_plan = progress.notes().find("old_plan");
  if (old_plan == nullptr) return;
  const Topology& view = progress.topology();
  // Where a check has spoken, its word counts.
  InstanceIds unchecked = progress.noted_ids("changed");
  std::erase_if(unchecked, [&](const std::string& id) {
    return view.node_of(view.at(id)).operations.contains(progress.lifecycle().check_drift);
  });
  InstanceEdits edits{view};
  for (const std::string& id : unchecked) forget_drift(edits[id]);
  TopologyChange back = edits.change();
  back.plan = decode_plan(*old_plan);
  back.removed = progress.notes().at("stand_ins").as_strings();
  use_blueprint(back, progress.notes().get("old_blueprint"));
  progress.change(std::move(back));
  progress.note_ids("changed", unchecked);
  progress.notes().erase("old_plan");
}

void compare(Progress& progress) {
  const UpdateFlags flags = update_flags(progress);
  const Topology next = destination(progress);
  const InstanceIds removed = only_in(progress.topology(), next);
  if (flags.install_first && !flags.skip_install && !flags.skip_uninstall && !removed.empty() &&
      !only_in(next, progress.topology()).empty()) {
    throw invalid(
        "install_first is not supported: add the new nodes in one update, and remove the old ones "
        "in the next");
  }
  progress.note_ids("removed", removed);
  progress.notes().set("target", encode(next.plan()));
  progress.notes().set("layout", encode_layout(next.instances()));
  drop_unsupported_debts(progress, next);
  compare_nodes(progress, next);
  compare_links(progress, next);
  if (!flags.skip_drift_check && has_drift_checks(next.plan())) enter_drift_view(progress, next);
}

TaskGraph check_for_drift(const Progress& progress) {
  if (!progress.notes().contains("old_plan")) return {};
  return drift_checks(progress.topology(), progress.noted_ids("running"), Order::targets_first,
                      go_on_at_once);
}

void record_drift(Progress& progress, const StageResult& stage) {
  record_checks(progress, stage);
  const Topology& topology = progress.topology();
  InstanceIds failed;
  for (std::size_t id = 0; id < stage.graph.size(); ++id) {
    if (stage.tasks[id].state != TaskResult::State::tolerated) continue;
    const std::string& instance = stage.graph[id].instance;
    if (!must_be_kept(topology, topology.at(instance))) {
      failed.insert(instance);
      continue;
    }
    progress.notes().set(
        "refusal", fmt::format("the drift check of component {} failed, so nothing was updated: {}",
                               instance, stage.tasks[id].error));
  }
  mark_for_reinstall(progress, failed);
}

void sort_out_drifted(Progress& progress) {
  leave_drift_view(progress);
  if (const Value* refusal = progress.notes().find("refusal")) {
    progress.give_up(refusal->as_string());
    return;
  }
  const Topology& current = progress.topology();
  const Plan target = decode_plan(progress.notes().at("target"));
  const InstanceIds changed = progress.noted_ids("changed");
  const bool force_reinstall = update_flags(progress).force_reinstall;
  InstanceIds reinstall;
  InstanceIds in_place;
  for (const std::string& id : progress.noted_ids("running")) {
    const Instance& instance = current.at(id);
    const Node& after = target.nodes.at(instance.node);
    if (after.type != current.node_of(instance).type) {
      reinstall.insert(id);
    } else if (changed.contains(id) || has_drifted(instance)) {
      const bool updatable = !force_reinstall && progress.lifecycle().update.is_offered_by(after);
      (updatable ? in_place : reinstall).insert(id);
    }
  }
  mark_for_reinstall(progress, reinstall);
  progress.note_ids("in_place", in_place);
}

/// Under the old plan, before anything that they depend on is taken down. A Component is left to
/// its deployment's own update: a heal would repeat the very settings that are being corrected.
InstanceIds to_check_for_health(const Progress& progress) {
  const UpdateFlags flags = update_flags(progress);
  if (flags.skip_heal) return {};
  const Topology& topology = progress.topology();
  const InstanceIds going = flags.skip_reinstall
                                ? InstanceIds{}
                                : with_contents(topology, progress.noted_ids("reinstall"));
  InstanceIds ids = progress.noted_ids("in_place");
  std::erase_if(ids, [&](const std::string& id) {
    const Instance& instance = topology.at(id);
    return going.contains(id) || must_be_kept(topology, instance) ||
           !topology.node_of(instance).operations.contains(progress.lifecycle().check_status);
  });
  return ids;
}

TaskGraph check_health(const Progress& progress) {
  return status_checks(progress.topology(), to_check_for_health(progress), Order::none,
                       go_on_at_once);
}

void find_unhealthy(Progress& progress) {
  InstanceIds ids = to_check_for_health(progress);
  std::erase_if(
      ids, [&](const auto& id) { return last_status(progress.topology().at(id)).value_or(true); });
  triage(progress, ids);
}

}  // namespace

UpdateFlags update_flags(const Progress& progress) {
  const Arguments arguments = progress.arguments();
  return {.skip_install = arguments.flag("skip_install"),
          .skip_uninstall = arguments.flag("skip_uninstall"),
          .skip_reinstall = arguments.flag("skip_reinstall"),
          .skip_drift_check = arguments.flag("skip_drift_check"),
          .skip_heal = arguments.flag("skip_heal"),
          .force_reinstall = arguments.flag("force_reinstall"),
          .install_first = arguments.flag("install_first"),
          .ignore_failure = arguments.flag("ignore_failure")};
}

Phases phases_that_decide() {
  return {
      {.name = "check drift", .prepare = compare, .build = check_for_drift, .record = record_drift},
      {.name = "check status",
       .prepare = sort_out_drifted,
       .build = check_health,
       .record = record_checks},
      heal_in_place(find_unhealthy),
  };
}

void use_blueprint(TopologyChange& change, const Value& note) {
  if (note.is_string()) change.blueprint_id = note.as_string();
}

}  // namespace tutti
