#include "workflows/builtin/update.hpp"

#include <algorithm>
#include <utility>

#include "engine/model/plan_codec.hpp"
#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/update_changes.hpp"
#include "workflows/builtin/update_debts.hpp"
#include "workflows/builtin/update_decide.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/topology_edit.hpp"

// The second half of an update. What goes is taken down under the old plan, by the operations and
// scripts that made it. Only then does the deployment move to the new plan.

namespace tutti {
namespace {

void choose_what_goes(Progress& progress) {
  const UpdateFlags flags = update_flags(progress);
  InstanceIds going = progress.noted_ids("forced");
  if (!flags.skip_reinstall) going.merge(progress.noted_ids("reinstall"));
  going = with_contents(progress.topology(), std::move(going));
  for (const std::string& id : progress.noted_ids("removed")) {
    if (flags.skip_uninstall) {
      going.erase(id);
    } else {
      going.insert(id);
    }
  }
  progress.note_ids("going", going);
  owe_what_goes(progress, going, progress.noted_ids("cut_links"));
}

TaskGraph take_down_what_goes(const Progress& progress) {
  return take_down_and_cut(progress, progress.noted_ids("going"), progress.noted_ids("cut_links"));
}

void forget_what_went(Progress& progress) {
  InstanceEdits edits{progress.topology()};
  for (const std::string& id : progress.noted_ids("going")) forget_checks(edits[id]);
  progress.change(edits.change());
}

/// An instance that would have nothing to stand on is left for a later `install`.
void owe_additions(InstanceEdits& edits, const Topology& next, const Topology& before,
                   bool skip_install) {
  const LinkNames former_links = link_names(before);
  for (const Instance* instance : in_dependency_order(next)) {
    if (before.find(instance->id) == nullptr) {
      const bool supported = std::ranges::all_of(instance->links, [&](const Link& link) {
        return is_started(next.at(link.target)) || is_owed_install(edits[link.target]);
      });
      if (supported && !skip_install) owe_install(edits[instance->id]);
    } else if (is_started(*instance)) {
      for (const Link& link : instance->links) {
        // Even with skip_install, a link is due when its target is installed at last.
        if (skip_install && is_started(next.at(link.target))) continue;
        const std::string name = link_name(next, *instance, link);
        if (!former_links.contains(name)) owe_link(edits[instance->id], name);
      }
    }
  }
}

void owe_updates(InstanceEdits& edits, const Topology& next, const Progress& progress) {
  for (const std::string& id : progress.noted_ids("in_place")) {
    const Instance& instance = next.at(id);
    if (is_started(instance) && !has_drifted(instance)) note_drift(edits[id], progress.now());
  }
  const LinkNames changed = progress.noted_ids("changed_links");
  if (changed.empty()) return;
  const std::string& update = progress.lifecycle().update_link;
  for (const Instance& source : next.instances()) {
    for (const Link& link : source.links) {
      if (!is_started(source) || !is_started(next.at(link.target))) continue;
      if (!changed.contains(link_name(next, source, link))) continue;
      const Relationship& relationship = next.relationship_of(source, link);
      if (relationship.source_operations.contains(update)) {
        note_drift(edits[source.id], link.target, false, progress.now());
      }
      if (relationship.target_operations.contains(update)) {
        note_drift(edits[link.target], source.id, true, progress.now());
      }
    }
  }
}

void move_to_new_plan(Progress& progress) {
  forget_what_went(progress);
  const Topology& before = progress.topology();
  Map& notes = progress.notes();
  const Topology next{decode_plan(notes.at("target")),
                      decode_layout(notes.at("layout"), before, progress.noted_ids("removed"))};
  InstanceEdits edits{next};
  for (const std::string& id : progress.noted_ids("forced")) {
    if (next.find(id) != nullptr) owe_install(edits[id]);
  }
  owe_additions(edits, next, before, update_flags(progress).skip_install);
  owe_updates(edits, next, progress);

  TopologyChange change = change_to(before, apply_change(next, edits.change()).instances());
  change.plan = next.plan();
  change.adopts_update = true;
  use_blueprint(change, notes.get("new_blueprint"));
  progress.change(std::move(change));
  forget_lost_links(progress);
  notes = {};
}

TaskGraph install_and_update(const Progress& progress) {
  const bool may_reinstall = !update_flags(progress).skip_reinstall;
  return pay_debts(progress.topology(), may_reinstall ? go_on_after_retries : OnFailure{});
}

void record_failed_updates(Progress& progress, const StageResult& stage) {
  InstanceIds failed = record_payments(progress, stage);
  failed.merge(progress.noted_ids("going"));
  progress.note_ids("going", failed);
}

void give_up_on_failed_updates(Progress& progress) {
  const InstanceIds going = with_contents(progress.topology(), progress.noted_ids("going"));
  progress.note_ids("going", going);
  owe_what_goes(progress, going, {});
}

TaskGraph install_again(const Progress& progress) {
  return progress.noted_ids("going").empty() ? TaskGraph{} : pay_debts(progress.topology(), {});
}

}  // namespace

Value update_memo(const Plan& target, const std::string& old_blueprint_id,
                  const std::string& new_blueprint_id) {
  Map notes{{"old_blueprint", old_blueprint_id}, {"new_blueprint", new_blueprint_id}};
  notes.set("target", encode(target));
  Map memo;
  memo.set("notes", std::move(notes));
  return memo;
}

Phases builtin::update() {
  using Retry = Phase::Retry;
  const Phases acting{
      {.name = "uninstall",
       .prepare = choose_what_goes,
       .build = take_down_what_goes,
       .retry = Retry::again},
      {.name = "install and update",
       .prepare = move_to_new_plan,
       .build = install_and_update,
       .record = record_failed_updates,
       .retry = Retry::from_scratch},
      {.name = "uninstall what failed to update",
       .prepare = give_up_on_failed_updates,
       .build = take_down_what_goes,
       .retry = Retry::again},
      {.name = "install what failed to update",
       .prepare = forget_what_went,
       .build = install_again,
       .record = record_failed_updates,
       .retry = Retry::from_scratch},
  };
  Phases phases = phases_that_decide();
  phases.insert(phases.end(), acting.begin(), acting.end());
  return phases;
}

}  // namespace tutti
