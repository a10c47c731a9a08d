#include "workflows/graph/build_graph.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti {
namespace {

std::size_t position_of(const Topology& topology, const Instance& instance) {
  return static_cast<std::size_t>(&instance - topology.instances().data());
}

/// The operation of its target that a relationship waits for, if not for the target's whole
/// sequence.
std::optional<std::string> awaited_operation(const Plan& plan, const Relationship& relationship) {
  const Value& name = relationship.properties.get("operation");
  if (!name.is_string() || !name.truthy() || !relationship.name.empty()) return std::nullopt;
  if (contains(name.as_string(), ".")) return name.as_string();
  return lifecycle_of(plan).prefix + name.as_string();
}

class Builder {
 public:
  Builder(const Topology& topology, Order order) : topology_{topology}, order_{order} {
    if (order != Order::none) find_predecessors();
  }

  TaskGraph build(const std::function<void(Sequence&)>& fill) && {
    std::vector<const Instance*> instances = in_dependency_order(topology_);
    if (order_ == Order::sources_first) std::ranges::reverse(instances);
    for (const Instance* instance : instances) {
      Entry& entry = entry_of(*instance);
      Sequence sequence{draft_, topology_, *instance, wait_for(entry.predecessors)};
      sequence.note_progress_in(entry.after_operation);
      fill(sequence);
      entry.after_all = sequence.finish();
    }
    return std::move(draft_).finish();
  }

 private:
  struct Predecessor {
    const Instance* instance;
    const Relationship* relationship;
  };

  struct Entry {
    std::vector<Predecessor> predecessors;
    TaskIds after_all;
    OrderedMap<std::optional<TaskIds>> after_operation;  ///< Only those that are awaited.
  };

  Entry& entry_of(const Instance& instance) { return entries_[position_of(topology_, instance)]; }

  void find_predecessors() {
    for (const Instance& source : topology_.instances()) {
      const Node& node = topology_.node_of(source);
      for (const Link& link : source.links) {
        const Instance& target = topology_.at(link.target);
        const Relationship& relationship = node.relationships.at(link.relationship);
        if (order_ == Order::sources_first) {
          entry_of(target).predecessors.push_back({&source, &relationship});
          continue;
        }
        entry_of(source).predecessors.push_back({&target, &relationship});
        if (auto operation = awaited_operation(topology_.plan(), relationship)) {
          entry_of(target).after_operation.set(std::move(*operation), std::nullopt);
        }
      }
    }
  }

  /// The end of a predecessor, or of the one operation of it that is awaited.
  TaskIds& end_of(const Predecessor& predecessor) {
    Entry& entry = entry_of(*predecessor.instance);
    if (entry.after_operation.empty()) return entry.after_all;
    const auto operation = awaited_operation(topology_.plan(), *predecessor.relationship);
    if (!operation) return entry.after_all;
    std::optional<TaskIds>& mark = entry.after_operation.at(*operation);
    return mark ? *mark : entry.after_all;
  }

  /// One join for each relationship, so that all the instances of a node come to share it.
  TaskIds wait_for(const std::vector<Predecessor>& predecessors) {
    std::unordered_map<const Relationship*, std::size_t> groups;
    std::vector<TaskIds> ends;
    for (const Predecessor& predecessor : predecessors) {
      TaskIds& end = end_of(predecessor);
      end = draft_.join(std::move(end));
      if (end.empty()) continue;
      const auto [group, is_new] = groups.try_emplace(predecessor.relationship, ends.size());
      if (is_new) ends.emplace_back();
      ends[group->second].push_back(end.front());
    }
    TaskIds joined;
    for (TaskIds& group : ends) joined.push_back(draft_.join(std::move(group)).front());
    std::sort(joined.begin(), joined.end());
    joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
    return joined;
  }

  const Topology& topology_;
  Order order_;
  std::vector<Entry> entries_{topology_.instances().size()};
  GraphDraft draft_;
};

}  // namespace

TaskGraph build_graph(const Topology& topology, Order order,
                      const std::function<void(Sequence&)>& fill) {
  return Builder{topology, order}.build(fill);
}

TaskGraph take_down(const Topology& topology, const InstanceIds& chosen,
                    const LifecycleSteps& steps, OnFailure on_failure) {
  return build_graph(topology, Order::sources_first, [&](Sequence& sequence) {
    if (chosen.contains(sequence.instance().id)) {
      sequence.follow(steps, on_failure);
    } else {
      unlink_from(sequence, topology, chosen);
    }
  });
}

void unlink_from(Sequence& sequence, const Topology& topology, const InstanceIds& going) {
  if (!is_present(sequence.instance())) return;
  const auto is_going = [&](const Link& link) {
    return going.contains(link.target) && is_present(topology.at(link.target));
  };
  sequence.unlink(is_going, go_on_at_once);
}

std::vector<const Instance*> in_dependency_order(const Topology& topology) {
  const std::vector<Instance>& instances = topology.instances();
  std::vector<std::vector<const Instance*>> sources(instances.size());
  std::vector<std::size_t> unplaced_targets;
  std::vector<const Instance*> ordered;
  for (const Instance& instance : instances) {
    unplaced_targets.push_back(instance.links.size());
    if (instance.links.empty()) ordered.push_back(&instance);
    for (const Link& link : instance.links) {
      sources[position_of(topology, topology.at(link.target))].push_back(&instance);
    }
  }
  for (std::size_t next = 0; next < ordered.size(); ++next) {
    for (const Instance* source : sources[position_of(topology, *ordered[next])]) {
      if (--unplaced_targets[position_of(topology, *source)] == 0) ordered.push_back(source);
    }
  }
  if (ordered.size() < instances.size()) throw invalid("the node instances' links form a cycle");
  return ordered;
}

InstanceIds unsupported_among(const Topology& topology, const InstanceIds& wanted) {
  InstanceIds unsupported;
  if (wanted.empty()) return unsupported;
  const auto leads_nowhere = [&](const Link& link) {
    return unsupported.contains(link.target) ||
           (!wanted.contains(link.target) && !is_started(topology.at(link.target)));
  };
  for (const Instance* instance : in_dependency_order(topology)) {
    if (wanted.contains(instance->id) && !is_started(*instance) &&
        std::ranges::any_of(instance->links, leads_nowhere)) {
      unsupported.insert(instance->id);
    }
  }
  return unsupported;
}

InstanceIds with_contents(const Topology& topology, InstanceIds containers) {
  if (containers.empty()) return containers;
  for (const Instance* instance : in_dependency_order(topology)) {
    for (const Link& link : instance->links) {
      const Relationship& relationship = topology.relationship_of(*instance, link);
      if ((relationship.contained || relationship.hosted) && containers.contains(link.target)) {
        containers.insert(instance->id);
      }
    }
  }
  return containers;
}

}  // namespace tutti
