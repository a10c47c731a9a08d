#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "workflows/graph/lifecycle.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti {

using TaskIds = std::vector<TaskId>;

/// A graph under construction.
class GraphDraft {
 public:
  TaskId add(Task task);

  /// At most one task to wait for in place of all of `tasks`. The same set shares one barrier.
  [[nodiscard]] TaskIds join(TaskIds tasks);

  [[nodiscard]] std::size_t size() const { return graph_.size(); }
  /// Whether a task so far changes the state of that instance.
  [[nodiscard]] bool changes_state_of(const std::string& id) const { return changed_.contains(id); }

  struct Incoming {
    const Instance* source;
    const Link* link;
  };
  /// The first link of each relationship that leads to `target` and has operations for it.
  [[nodiscard]] const std::vector<Incoming>& incoming(const Topology& topology,
                                                      const Instance& target);

  [[nodiscard]] TaskGraph finish() && { return std::move(graph_); }

 private:
  TaskGraph graph_;
  std::map<TaskIds, TaskId> barriers_;
  std::unordered_set<std::string> changed_;
  std::optional<OrderedMap<std::vector<Incoming>>> incoming_;
};

struct OnFailure {
  bool retry = true;
  Task::Tolerance tolerance = Task::Tolerance::none;

  /// What a workflow's `ignore_failure` parameter asks for.
  static constexpr OnFailure ignore_if(bool ignore) {
    return {.retry = !ignore,
            .tolerance = ignore ? Task::Tolerance::errors : Task::Tolerance::none};
  }
};

inline constexpr OnFailure fail_at_once{.retry = false};
inline constexpr OnFailure go_on_at_once{.retry = false, .tolerance = Task::Tolerance::all};
inline constexpr OnFailure go_on_after_retries{.tolerance = Task::Tolerance::all};

using LinkFilter = std::function<bool(const Link& link)>;
using SideFilter = std::function<bool(const Link& link, bool on_target)>;

/// Adds the tasks of one instance to a graph, each after the one before. An operation with no
/// implementation adds nothing.
class Sequence {
 public:
  Sequence(GraphDraft& draft, const Topology& topology, const Instance& instance, TaskIds after);

  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] const Lifecycle& lifecycle() const { return lifecycle_; }

  /// Whether the instance will have left its present state by the time that this point is reached.
  [[nodiscard]] bool follows_a_state() const;

  /// Takes the steps that the instance's state does not skip.
  void follow(const LifecycleSteps& steps, OnFailure on_failure = {});

  void run(const std::string& operation, OnFailure on_failure = {}, const Map& extra_inputs = {});

  /// A failure, even a tolerated one, skips the rest of `operations`.
  void run_until_failure(const Strings& operations, OnFailure on_failure);

  /// Runs a relationship operation on the chosen sides of every link, all at once.
  void run_on_links(const std::string& operation, OnFailure on_failure, const SideFilter& chosen,
                    const Map& extra_inputs = {});

  // For an instance that stays up while its links come or go. It takes them one at a time, the
  // source's side first, so that a balancer's script never races with itself.
  void establish(const LinkFilter& chosen);
  void unlink(const LinkFilter& chosen, OnFailure on_failure);

  /// What to wait for to come after the whole sequence. Nothing may be added afterwards.
  [[nodiscard]] TaskIds finish();

  /// Has `follow` note what to wait for to come after each operation that is a key of `marks`.
  void note_progress_in(OrderedMap<std::optional<TaskIds>>& marks) { marks_ = &marks; }

 private:
  using Tasks = std::vector<Task>;

  [[nodiscard]] Tasks node_task(const std::string& operation, OnFailure on_failure) const;
  void add_link_task(Tasks& tasks, const Instance& source, const Link& link, bool on_target,
                     const std::string& operation, OnFailure on_failure) const;
  void take(const LifecycleStep& step, OnFailure on_failure);
  void run_by_relationship(const LifecycleStep& step, OnFailure on_failure);
  void run_on_link(const Instance& source, const Link& link, const Strings& operations,
                   OnFailure on_failure);
  void add_together(Tasks tasks);
  void store_state();

  GraphDraft& draft_;
  const Topology& topology_;
  const Instance& instance_;
  const Node& node_;
  const Lifecycle& lifecycle_;
  TaskIds last_;

  /// Held back until an operation follows: of two states in a row, only the second is stored.
  std::string next_state_;
  OrderedMap<std::optional<TaskIds>>* marks_ = nullptr;
};

}  // namespace tutti
