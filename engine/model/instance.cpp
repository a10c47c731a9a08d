#include "engine/model/instance.hpp"

#include <mutex>
#include <utility>

#include "core/error.hpp"

namespace tutti {

/// By node, then by the id of what encloses it: its one instance there, or nothing for several.
struct Topology::Contents {
  std::mutex mutex;
  OrderedMap<OrderedMap<std::optional<std::size_t>>> by_node;
};

Topology::Topology(Plan plan, std::vector<Instance> instances)
    : plan_{std::move(plan)},
      instances_{std::move(instances)},
      contents_{std::make_shared<Contents>()} {
  for (std::size_t position = 0; position < instances_.size(); ++position) {
    by_id_.set(instances_[position].id, position);
    by_node_[instances_[position].node].push_back(position);
  }
}

const Instance* Topology::find(std::string_view id) const {
  const std::size_t* position = by_id_.find(id);
  return position != nullptr ? &instances_[*position] : nullptr;
}

const Instance& Topology::at(std::string_view id) const {
  const Instance* instance = find(id);
  if (instance == nullptr) throw not_found("node instance", id);
  return *instance;
}

std::vector<const Instance*> Topology::instances_of(std::string_view node) const {
  std::vector<const Instance*> found;
  for (const std::size_t position : by_node_.get(node)) found.push_back(&instances_[position]);
  return found;
}

const Node& Topology::node_of(const Instance& instance) const {
  return plan_.nodes.at(instance.node);
}

const Relationship& Topology::relationship_of(const Instance& source, const Link& link) const {
  return node_of(source).relationships.at(link.relationship);
}

const Instance* Topology::container_of(const Instance& instance) const {
  for (const Link& link : instance.links) {
    if (relationship_of(instance, link).contained) return find(link.target);
  }
  return nullptr;
}

Strings Topology::lineage_of(const Instance& instance) const {
  Strings ids;
  for (const Instance* inner = &instance; inner != nullptr; inner = container_of(*inner)) {
    ids.push_back(inner->id);
    for (const GroupInstance& group : inner->scaling_groups) ids.push_back(group.id);
  }
  return ids;
}

const Instance* Topology::only_instance_of(std::string_view node, std::string_view within) const {
  const std::vector<std::size_t>& positions = by_node_.get(node);
  if (within.empty()) return positions.size() == 1 ? &instances_[positions.front()] : nullptr;

  const std::lock_guard lock{contents_->mutex};
  auto& enclosed = contents_->by_node[node];
  if (enclosed.empty()) {
    for (const std::size_t position : positions) {
      for (const std::string& id : lineage_of(instances_[position])) {
        enclosed.set(id, enclosed.contains(id) ? std::nullopt : std::optional{position});
      }
    }
  }
  const std::optional<std::size_t>& position = enclosed.get(within);
  return position ? &instances_[*position] : nullptr;
}

}  // namespace tutti
