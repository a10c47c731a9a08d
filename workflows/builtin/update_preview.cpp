#include <algorithm>
#include <utility>

#include "workflows/builtin/catalog.hpp"
#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/plan_diff.hpp"
#include "workflows/builtin/update.hpp"
#include "workflows/graph/lifecycle.hpp"
#include "workflows/graph/topology_edit.hpp"

// A preview is the real workflow, run in memory, so the two cannot disagree.

namespace tutti {
namespace {

/// Stand-ins for the blueprints' ids.
constexpr const char* old_blueprint = "old";
constexpr const char* new_blueprint = "new";

bool has_same_operations(const Node& before, const Node& after) {
  const auto same_names = [](const Operations& one, const Operations& other) {
    return one.size() == other.size() &&
           std::ranges::all_of(one, [&](const auto& entry) { return other.contains(entry.first); });
  };
  return same_names(before.operations, after.operations) &&
         std::ranges::equal(before.relationships, after.relationships,
                            [&](const Relationship& one, const Relationship& other) {
                              return same_names(one.source_operations, other.source_operations) &&
                                     same_names(one.target_operations, other.target_operations);
                            });
}

/// A graph only names instances, links and operations, so it follows any other change.
bool gives_same_graphs(const Topology& before, const Topology& after) {
  return before.instances().size() == after.instances().size() &&
         std::ranges::all_of(before.instances(), [&](const Instance& former) {
           const Instance* instance = after.find(former.id);
           return instance != nullptr && instance->links == former.links &&
                  has_same_operations(before.node_of(former), after.node_of(*instance));
         });
}

class Rehearsal {
 public:
  explicit Rehearsal(const Topology& current) : topology_{current} {}

  void run(const Value& memo, const Map& parameters) {
    const WorkflowFunction update = find_workflow(update_task);
    Step step = update({.topology = topology_, .parameters = parameters, .memo = memo});
    std::string blueprint = old_blueprint;
    while (true) {
      blueprint = step.change.blueprint_id.value_or(blueprint);
      topology_ = apply_change(topology_, std::move(step.change));
      if (!step.graph) return;
      stages_.push_back({*step.graph, topology_, blueprint == new_blueprint});
      const StageResult stage{*step.graph, play(*step.graph, step.stage_name)};
      step = update(
          {.topology = topology_, .parameters = parameters, .memo = step.memo, .previous = &stage});
    }
  }

  UpdatePreview report(const Topology& before) && {
    UpdatePreview preview{.steps = diff_plans(before.plan(), topology_.plan()),
                          .operations = std::move(operations_),
                          .stages = std::move(stages_),
                          .outdates_graphs = !gives_same_graphs(before, topology_)};
    const auto list = [&preview](const Instance& instance, const std::string& action) {
      preview.instances.emplace_back(
          Map{{"id", instance.id}, {"node_id", instance.node}, {"action", action}});
    };
    for (const Instance& instance : before.instances()) {
      if (topology_.find(instance.id) == nullptr) list(instance, "remove");
    }
    for (const Instance& instance : topology_.instances()) {
      if (before.find(instance.id) == nullptr) {
        list(instance, "add");
      } else if (const std::string* action = actions_.find(instance.id)) {
        list(instance, *action);
      }
    }
    return preview;
  }

 private:
  std::vector<TaskResult> play(const TaskGraph& graph, const std::string& stage) {
    InstanceEdits edits{topology_};
    std::vector<TaskResult> results(graph.size(), {.state = TaskResult::State::succeeded});
    for (std::size_t id = 0; id < graph.size(); ++id) {
      const Task& task = graph[id];
      if (task.kind == Task::Kind::set_state) {
        edits[task.instance].state = task.name;
        actions_.set(task.instance, "reinstall");
      } else if (task.kind == Task::Kind::operation) {
        results[id].result = play_operation(task, stage);
      }
    }
    topology_ = apply_change(topology_, edits.change());
    return results;
  }

  Value play_operation(const Task& task, const std::string& stage) {
    const Instance& instance = topology_.at(task.instance);
    Map operation{{"stage", stage},
                  {"node_id", instance.node},
                  {"instance_id", instance.id},
                  {"operation", task.name},
                  {"implementation", operation_of(task, topology_).task}};
    if (task.link) {
      operation.set("target_id", task.link->target);
      operation.set("side", task.on_target ? "target" : "source");
    }
    operations_.emplace_back(std::move(operation));

    const Lifecycle& lifecycle = lifecycle_of(topology_.plan());
    if (task.name == lifecycle.check_drift && !task.link) return has_drifted(instance);
    const bool only_looks =
        task.name == lifecycle.check_link_drift || task.name == lifecycle.check_status;
    if (!only_looks && !actions_.contains(instance.id)) actions_.set(instance.id, "update");
    return nullptr;
  }

  Topology topology_;
  List operations_;
  std::vector<UpdatePreview::Stage> stages_;
  OrderedMap<std::string> actions_;  ///< By instance.
};

}  // namespace

UpdatePreview preview_update(const Topology& current, const Plan& target, const Map& parameters) {
  Rehearsal rehearsal{current};
  rehearsal.run(update_memo(target, old_blueprint, new_blueprint), parameters);
  return std::move(rehearsal).report(current);
}

}  // namespace tutti
