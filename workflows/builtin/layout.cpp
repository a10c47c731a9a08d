#include "workflows/builtin/layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

Value encode_place(const Instance& instance) {
  List links;
  for (const Link& link : instance.links) links.emplace_back(List{link.relationship, link.target});
  Map groups;
  for (const GroupInstance& group : instance.scaling_groups) groups.set(group.name, group.id);
  return Map{{"id", instance.id},     {"node", instance.node},     {"index", instance.index},
             {"host", instance.host}, {"links", std::move(links)}, {"groups", std::move(groups)}};
}

Instance decode_place(const Value& place) {
  Instance instance{.id = place["id"].as_string(),
                    .node = place["node"].as_string(),
                    .index = static_cast<int>(place["index"].as_integer())};
  if (place["host"].is_string()) instance.host = place["host"].as_string();
  for (const Value& link : place["links"].as_list()) {
    instance.links.push_back({static_cast<std::size_t>(link.as_list().at(0).as_integer()),
                              link.as_list().at(1).as_string()});
  }
  for (const auto& [name, id] : place["groups"].as_map()) {
    instance.scaling_groups.push_back({name, id.as_string()});
  }
  return instance;
}

bool are_alike(const Relationship& one, const Relationship& other) {
  return one.target == other.target && one.type == other.type && one.name == other.name;
}

/// How many like it come before one of `node`'s relationships.
std::ptrdiff_t rank_of(const Node& node, const Relationship& relationship) {
  return std::count_if(node.relationships.data(), &relationship,
                       [&](const Relationship& one) { return are_alike(one, relationship); });
}

}  // namespace

Value encode_layout(const std::vector<Instance>& instances) {
  List places;
  for (const Instance& instance : instances) places.push_back(encode_place(instance));
  return places;
}

std::vector<Instance> decode_layout(const Value& layout, const Topology& current,
                                    const InstanceIds& leaving) {
  std::vector<Instance> instances;
  std::size_t staying = 0;
  for (const Value& place : layout.as_list()) {
    Instance& instance = instances.emplace_back(decode_place(place));
    if (const Instance* known = current.find(instance.id)) {
      instance.state = known->state;
      instance.system_properties = known->system_properties;
      ++staying;
    }
  }
  const auto is_known = [&current](const std::string& id) { return current.find(id) != nullptr; };
  if (staying + leaving.size() != current.instances().size() ||
      !std::ranges::all_of(leaving, is_known)) {
    throw conflict(
        "the deployment has changed since this execution stopped; start the workflow anew");
  }
  return instances;
}

InstanceIds only_in(const Topology& topology, const Topology& other) {
  InstanceIds ids;
  for (const Instance& instance : topology.instances()) {
    if (other.find(instance.id) == nullptr) ids.insert(instance.id);
  }
  return ids;
}

const Relationship* counterpart(const Node& node, const Relationship& relationship,
                                const Node& other) {
  std::ptrdiff_t to_pass = rank_of(node, relationship);
  for (const Relationship& one : other.relationships) {
    if (are_alike(one, relationship) && to_pass-- == 0) return &one;
  }
  return nullptr;
}

std::string link_name(const Topology& topology, const Instance& source, const Link& link) {
  const Relationship& relationship = topology.relationship_of(source, link);
  std::string name = fmt::format("{} {} {}", source.id, relationship.type, link.target);
  if (!relationship.name.empty()) name += " as " + relationship.name;
  const std::ptrdiff_t rank = rank_of(topology.node_of(source), relationship);
  return rank == 0 ? name : fmt::format("{} #{}", name, rank + 1);
}

LinkNames link_names(const Topology& topology) {
  LinkNames names;
  for (const Instance& source : topology.instances()) {
    for (const Link& link : source.links) names.insert(link_name(topology, source, link));
  }
  return names;
}

}  // namespace tutti
