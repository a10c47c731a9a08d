#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "engine/deploy/expand.hpp"
#include "tests/engine/plans.hpp"
#include "tests/engine/property.hpp"

namespace tutti::testing {
namespace {

/// A forest of nodes and scaling groups, with links from later nodes to earlier ones.
Plan any_plan() {
  struct Made {
    std::string name;
    std::string container;  ///< For what is put inside.
    int depth;
  };
  PlanBuilder builder;
  std::vector<Made> made{{"", "", 0}};
  for (int left = 1 + below(8); left > 0; --left) {
    Made parent = made[below(made.size())];
    if (parent.depth == 4) parent = made.front();
    const std::string name = "u" + std::to_string(made.size());
    const Strings earlier = builder.plan.nodes.keys();
    const bool is_group = below(3) == 0;
    if (is_group) {
      builder.group(name, below(4), {});
    } else {
      builder.node(name, below(4));
      if (!parent.container.empty()) builder.in(parent.container);
      for (const std::string& target : earlier) {
        if (below(3) == 0) builder.to(target);
      }
    }
    if (ScalingGroup* group = builder.plan.scaling_groups.find(parent.name))
      group->members.push_back(name);
    made.push_back({name, is_group ? parent.container : name, parent.depth + 1});
  }
  return builder.plan;
}

/// The scaling groups around an instance, by name.
OrderedMap<std::string> groups_of(const Topology& topology, const Instance& instance) {
  OrderedMap<std::string> groups;
  for (const Instance* at = &instance; at != nullptr; at = topology.container_of(*at)) {
    for (const GroupInstance& group : at->scaling_groups) groups.set(group.name, group.id);
  }
  return groups;
}

/// The rule for links, stated pair by pair.
bool should_link(const Topology& topology, const Instance& source, const Instance& target) {
  const auto others = groups_of(topology, target);
  const auto own = groups_of(topology, source);
  return std::all_of(own.begin(), own.end(), [&](const auto& group) {
    return !others.contains(group.first) || others.at(group.first) == group.second;
  });
}

std::int64_t expected_count(const Plan& plan, const std::string& name) {
  std::int64_t count = plan.nodes.at(name).count.current.as_integer();
  std::string member = name;
  for (auto group = plan.scaling_groups.end(); group != plan.scaling_groups.begin();) {
    if (!contains((--group)->second.members, member)) continue;
    count *= group->second.count.current.as_integer();
    member = group->first;
  }
  for (const Relationship& relationship : plan.nodes.at(name).relationships) {
    if (relationship.contained) count *= expected_count(plan, relationship.target);
  }
  return count;
}

void require_links(const Topology& topology, const Instance& source, std::size_t position) {
  const Relationship& relationship = topology.node_of(source).relationships[position];
  std::multiset<std::string> linked;
  for (const Link& link : source.links) {
    if (link.relationship == position) linked.insert(link.target);
  }
  std::multiset<std::string> allowed;
  for (const Instance* target : topology.instances_of(relationship.target)) {
    if (should_link(topology, source, *target)) allowed.insert(target->id);
  }
  if (relationship.contained) {
    RC_ASSERT(linked.size() == 1U && allowed.contains(*linked.begin()));
  } else {
    RC_ASSERT(linked == allowed);
  }
}

void require_sound(const Topology& topology) {
  for (const auto& [name, node] : topology.plan().nodes) {
    std::set<int> indexes;
    for (const Instance* instance : topology.instances_of(name)) {
      RC_ASSERT(topology.find(instance->id) == instance);
      indexes.insert(instance->index);
      for (std::size_t at = 0; at < node.relationships.size(); ++at)
        require_links(topology, *instance, at);
    }
    RC_ASSERT(std::ssize(indexes) == expected_count(topology.plan(), name));
  }
}

/// Each of `few` is among `many`, in the same place.
void require_within(const Topology& few, const Topology& many) {
  for (const Instance& instance : few.instances()) {
    const Instance* other = many.find(instance.id);
    RC_ASSERT(other != nullptr && other->index == instance.index);
    RC_ASSERT(many.lineage_of(*other) == few.lineage_of(instance));
  }
}

}  // namespace

TEST_CASE("any plan expands by the rules, and again to the same") {
  check_property([] {
    const Topology topology = deployed(any_plan());
    require_sound(topology);
    RC_ASSERT(reexpand(topology.plan(), topology) == topology.instances());
  });
}

TEST_CASE("scaling out only adds, and scaling in only removes") {
  check_property([] {
    const Topology before = deployed(any_plan());
    Plan plan = before.plan();
    std::vector<Value*> counts;
    for (auto& entry : plan.nodes) counts.push_back(&entry.second.count.current);
    for (auto& entry : plan.scaling_groups) counts.push_back(&entry.second.count.current);
    Value& count = *counts[below(counts.size())];
    const int wanted = below(4);
    const bool grows = wanted > count.as_integer();
    count = wanted;

    const Topology after{plan, reexpand(plan, before, {}, counter())};
    require_sound(after);
    require_within(grows ? before : after, grows ? after : before);
  });
}

TEST_CASE("an update from any plan to any other gives a sound deployment") {
  check_property([] {
    const Topology before = deployed(any_plan());
    const Plan plan = any_plan();
    const Topology after{plan, reexpand(plan, before, {}, counter())};
    require_sound(after);
    for (const Instance& instance : after.instances()) {
      const Instance* old = before.find(instance.id);
      if (old == nullptr) continue;
      const Instance* was_in = before.container_of(*old);
      const Instance* is_in = after.container_of(instance);
      RC_ASSERT((was_in != nullptr ? was_in->id : "") == (is_in != nullptr ? is_in->id : ""));
    }
  });
}

}  // namespace tutti::testing
