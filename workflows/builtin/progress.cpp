#include "workflows/builtin/progress.hpp"

#include <algorithm>
#include <utility>

#include "workflows/graph/topology_edit.hpp"

namespace tutti {

Progress::Progress(const WorkflowState& state) : state_{state} {
  if (const Value* notes = state.memo.find("notes")) notes_ = notes->as_map();
}

void Progress::change(TopologyChange change) {
  if (change.blueprint_id) blueprint_id_ = change.blueprint_id;
  adopts_update_ = adopts_update_ || change.adopts_update;
  if (!change.plan && change.saved.empty() && change.removed.empty()) return;
  plan_changed_ = plan_changed_ || change.plan.has_value();
  changed_ = apply_change(topology(), std::move(change));
}

InstanceIds Progress::noted_ids(std::string_view key) const {
  InstanceIds ids;
  if (const Value* noted = notes_.find(key)) {
    for (const Value& id : noted->as_list()) ids.insert(id.as_string());
  }
  return ids;
}

void Progress::note_ids(std::string key, const InstanceIds& ids) {
  Strings sorted(ids.begin(), ids.end());
  std::sort(sorted.begin(), sorted.end());
  notes_.set(std::move(key), sorted);
}

TopologyChange Progress::total_change() const {
  TopologyChange total;
  if (changed_) total = change_to(state_.topology, changed_->instances());
  if (plan_changed_) total.plan = topology().plan();
  total.blueprint_id = blueprint_id_;
  total.adopts_update = adopts_update_;
  return total;
}

}  // namespace tutti
