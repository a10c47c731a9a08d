#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "workflows/graph/task_graph.hpp"

// Deployment update. Its parameters are `reinstall_list` and the flags `skip_install`,
// `skip_uninstall`, `skip_reinstall`, `skip_drift_check`, `skip_heal`, `force_reinstall`,
// `install_first` and `ignore_failure`. Each is optional, and others are ignored.

namespace tutti {

inline constexpr std::string_view update_task = "cloudify.plugins.workflows.update";

/// The memo that an update's execution is created with. `target` is bound to the new inputs. The
/// workflow itself stores that plan and the new blueprint's id, once the old ones have served.
[[nodiscard]] Value update_memo(const Plan& target, const std::string& old_blueprint_id,
                                const std::string& new_blueprint_id);

struct UpdatePreview {
  /// The REST API's steps: {action, entity_type, entity_id}, each with `old` and `new` where there
  /// is such a value. A node's step for a change of count has the entity_id "nodes:NAME:instances".
  List steps;

  /// {id, node_id, action}, where the action is "add", "remove", "reinstall" or "update".
  List instances;

  /// What would run, in an order in which it could: {stage, node_id, instance_id, operation,
  /// implementation}, and for a relationship's operation also {target_id, side}. It supposes that
  /// nothing fails, and that drift checks find just what the plans differ in.
  List operations;

  struct Stage {
    TaskGraph graph;
    Topology topology;
    bool uses_new_blueprint = false;
  };
  std::vector<Stage> stages;  ///< Those operations, as the scheduler would get them.

  /// Whether a graph that was built before the update would run the wrong operations after it.
  bool outdates_graphs = false;
};

/// Changes nothing. Throws Error for whatever would make the update fail before it ran anything.
[[nodiscard]] UpdatePreview preview_update(const Topology& current, const Plan& target,
                                           const Map& parameters);

}  // namespace tutti
