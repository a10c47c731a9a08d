#include "engine/model/instance.hpp"

#include <utility>

#include "core/error.hpp"

namespace tutti {

Topology::Topology(Plan plan, std::vector<Instance> instances)
    : plan_{std::move(plan)}, instances_{std::move(instances)} {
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

}  // namespace tutti
