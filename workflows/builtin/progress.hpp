#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/time.hpp"
#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/topology_change.hpp"
#include "workflows/builtin/arguments.hpp"
#include "workflows/graph/build_graph.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

/// What a workflow sees and changes between two stages.
class Progress {
 public:
  explicit Progress(const WorkflowState& state);

  /// With the changes made so far. The next change invalidates it.
  [[nodiscard]] const Topology& topology() const { return changed_ ? *changed_ : state_.topology; }
  [[nodiscard]] const Lifecycle& lifecycle() const { return lifecycle_of(topology().plan()); }
  [[nodiscard]] Arguments arguments() const { return Arguments{state_.parameters}; }
  [[nodiscard]] Time now() const { return state_.now; }

  /// Copies the topology: make many edits in one change.
  void change(TopologyChange change);

  /// What the workflow keeps from one stage to the next.
  [[nodiscard]] Map& notes() { return notes_; }
  [[nodiscard]] const Map& notes() const { return notes_; }
  [[nodiscard]] InstanceIds noted_ids(std::string_view key) const;
  void note_ids(std::string key, const InstanceIds& ids);

  /// Logged with the next stage.
  void warn(std::string message) { warnings_.push_back(std::move(message)); }
  [[nodiscard]] Strings take_warnings() { return std::exchange(warnings_, {}); }

  /// Fails the execution, keeping the changes, before the next phase. A resume starts afresh.
  void give_up(std::string reason) { reason_to_give_up_ = std::move(reason); }
  [[nodiscard]] const std::string& reason_to_give_up() const { return reason_to_give_up_; }

  /// All the changes as one.
  [[nodiscard]] TopologyChange total_change() const;

 private:
  const WorkflowState& state_;
  std::optional<Topology> changed_;
  bool plan_changed_ = false;
  bool adopts_update_ = false;
  std::optional<std::string> blueprint_id_;
  Map notes_;
  Strings warnings_;
  std::string reason_to_give_up_;
};

}  // namespace tutti
