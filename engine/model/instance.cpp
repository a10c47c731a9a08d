#include "engine/model/instance.hpp"

#include <mutex>
#include <utility>

#include "core/error.hpp"

namespace tutti {

struct Topology::Data {
  Data(std::shared_ptr<const Plan> its_plan, std::vector<Instance> its_instances)
      : plan{std::move(its_plan)}, instances{std::move(its_instances)} {
    by_id.reserve(instances.size());
    by_node.reserve(plan->nodes.size());
    for (const Instance& instance : instances) {
      by_id.set(instance.id, &instance);
      by_node[instance.node].push_back(&instance);
    }
  }

  std::shared_ptr<const Plan> plan;
  std::vector<Instance> instances;
  OrderedMap<const Instance*> by_id;
  OrderedMap<std::vector<const Instance*>> by_node;

  /// By node, then by the id of what encloses it: its one instance there, or null for several.
  /// Filled at first use.
  mutable OrderedMap<OrderedMap<const Instance*>> enclosed;
  mutable std::mutex enclosed_mutex;

  /// By the target's id. Few blueprints ask, so it too is filled at first use.
  mutable OrderedMap<std::vector<const Instance*>> sources;
  mutable std::once_flag sources_filled;
};

Topology::Topology(Plan plan, std::vector<Instance> instances)
    : Topology{sharing(std::make_shared<const Plan>(std::move(plan)), std::move(instances))} {}

Topology Topology::sharing(std::shared_ptr<const Plan> plan, std::vector<Instance> instances) {
  return Topology{std::make_shared<const Data>(std::move(plan), std::move(instances))};
}

const std::shared_ptr<const Plan>& Topology::shared_plan() const {
  return data_->plan;
}

const std::vector<Instance>& Topology::instances() const {
  return data_->instances;
}

const Instance* Topology::find(std::string_view id) const {
  return data_->by_id.get(id);
}

const Instance& Topology::at(std::string_view id) const {
  const Instance* instance = find(id);
  if (instance == nullptr) throw not_found("node instance", id);
  return *instance;
}

std::vector<const Instance*> Topology::instances_of(std::string_view node) const {
  return data_->by_node.get(node);
}

const Node& Topology::node_of(const Instance& instance) const {
  return data_->plan->nodes.at(instance.node);
}

const Relationship& Topology::relationship_of(const Instance& source, const Link& link) const {
  return node_of(source).relationships.at(link.relationship);
}

const std::vector<const Instance*>& Topology::sources_of(const Instance& target) const {
  std::call_once(data_->sources_filled, [this] {
    for (const Instance& source : data_->instances) {
      for (const Link& link : source.links) {
        std::vector<const Instance*>& sources = data_->sources[link.target];
        if (sources.empty() || sources.back() != &source) sources.push_back(&source);
      }
    }
  });
  return data_->sources.get(target.id);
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
  const std::vector<const Instance*>& all = data_->by_node.get(node);
  if (within.empty()) return all.size() == 1 ? all.front() : nullptr;

  const std::lock_guard lock{data_->enclosed_mutex};
  OrderedMap<const Instance*>& enclosed = data_->enclosed[node];
  if (enclosed.empty()) {
    for (const Instance* instance : all) {
      for (const std::string& id : lineage_of(*instance)) {
        enclosed.set(id, enclosed.contains(id) ? nullptr : instance);
      }
    }
  }
  return enclosed.get(within);
}

}  // namespace tutti
