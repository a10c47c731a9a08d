#include "workflows/graph/topology_edit.hpp"

#include <unordered_set>
#include <utility>

namespace tutti {
namespace {

bool is_stored(const Topology& topology, const Instance& instance) {
  const Instance* stored = topology.find(instance.id);
  return stored != nullptr && *stored == instance;
}

}  // namespace

Topology apply_change(const Topology& topology, TopologyChange change) {
  std::vector<Instance> instances = topology.instances();
  for (Instance& saved : change.saved) {
    if (const Instance* former = topology.find(saved.id)) {
      instances[static_cast<std::size_t>(former - topology.instances().data())] = std::move(saved);
    } else {
      instances.push_back(std::move(saved));
    }
  }
  const std::unordered_set<std::string> removed(change.removed.begin(), change.removed.end());
  std::erase_if(instances, [&removed](const Instance& one) { return removed.contains(one.id); });
  if (!change.plan) return Topology::sharing(topology.shared_plan(), std::move(instances));
  return {std::move(*change.plan), std::move(instances)};
}

TopologyChange change_to(const Topology& topology, std::vector<Instance> instances) {
  TopologyChange change;
  std::unordered_set<std::string> kept;
  for (Instance& instance : instances) {
    kept.insert(instance.id);
    if (!is_stored(topology, instance)) change.saved.push_back(std::move(instance));
  }
  for (const Instance& instance : topology.instances()) {
    if (!kept.contains(instance.id)) change.removed.push_back(instance.id);
  }
  return change;
}

Instance& InstanceEdits::operator[](std::string_view id) {
  Instance* edited = edited_.find(id);
  return edited != nullptr ? *edited : edited_.set(std::string{id}, topology_.at(id));
}

TopologyChange InstanceEdits::change() const {
  TopologyChange change;
  for (const auto& [id, instance] : edited_) {
    if (!is_stored(topology_, instance)) change.saved.push_back(instance);
  }
  return change;
}

}  // namespace tutti
