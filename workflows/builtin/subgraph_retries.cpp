#include "workflows/builtin/subgraph_retries.hpp"

#include <cstdint>
#include <utility>

#include "workflows/builtin/outcomes.hpp"
#include "workflows/graph/build_graph.hpp"

namespace tutti {

SubgraphRetries::SubgraphRetries(const Value& memo) {
  if (memo.is_null()) return;
  spent_ = memo["spent"].as_map();
  finished_ = memo["finished"].as_map();
}

bool SubgraphRetries::spend(const StageResult& stage, int limit) {
  bool any_failed = false;
  for (const auto& [id, outcome] : outcomes_of(stage)) {
    if (outcome.finished && !outcome.changes_state) finished_.set(id, true);
    if (!outcome.failed) continue;
    const std::int64_t spent = spent_.contains(id) ? spent_.at(id).as_integer() : 0;
    if (limit >= 0 && spent >= limit) return false;
    spent_.set(id, spent + 1);
    any_failed = true;
  }
  return any_failed;
}

void SubgraphRetries::leave_out_finished(TaskGraph& graph) const {
  if (finished_.empty()) return;
  for (Task& task : graph) {
    if (finished_.contains(task.instance)) task = Task{.after = std::move(task.after)};
  }
}

Value SubgraphRetries::memo() const {
  return Map{{"spent", spent_}, {"finished", finished_}};
}

TaskGraph clear_failed(const Topology& topology, const StageResult& stage) {
  const OrderedMap<InstanceOutcome> outcomes = outcomes_of(stage);
  return build_graph(topology, Order::sources_first, [&outcomes](Sequence& sequence) {
    const InstanceOutcome& outcome = outcomes.get(sequence.instance().id);
    if (outcome.failed && outcome.changes_state) {
      sequence.follow(sequence.lifecycle().uninstall, go_on_at_once);
    }
  });
}

}  // namespace tutti
