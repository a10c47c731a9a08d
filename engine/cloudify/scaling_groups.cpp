#include "engine/cloudify/scaling_groups.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "engine/cloudify/counts.hpp"
#include "engine/reading/limits.hpp"

namespace tutti::cloudify {
namespace {

void read_policies(const Section& section, Calls& calls, Plan& plan) {
  for (const auto& [name, written] : section) {
    written.expect_keys({"type", "properties", "targets"});
    const bool scales = written.required("type").one_of({"cloudify.policies.scaling"}).has_value();
    const InstanceCount count =
        scales ? read_count(written["properties"], {}, calls) : InstanceCount{};
    const Item targets = written.required("targets");
    Strings groups;
    if (targets.kind() == Value::Kind::list && targets.items().empty())
      targets.error("a policy needs at least one target");
    for (const Item& target : targets.items()) {
      const std::optional<std::string> group = target.reference();
      if (!group) continue;
      groups.push_back(*group);
      if (plan.groups.contains(*group)) {
        plan.scaling_groups[*group].count = count;
      } else if (plan.nodes.contains(*group)) {
        target.error(fmt::format("'{}' is a node, and a policy's targets are groups", *group),
                     "make a group that has it as a member");
      } else {
        target.unknown("group", *group, plan.groups);
      }
    }
    plan.policies.set(name, Map{{"type", written["type"].value()},
                                {"properties", written["properties"].value()},
                                {"targets", groups}});
  }
}

/// A group without a policy that lies in a scaling group scales with it: one of it in each
/// instance.
void add_members(Plan& plan) {
  for (std::size_t next = 0; next < plan.scaling_groups.size(); ++next) {
    const std::string name = plan.scaling_groups.entry(next).first;
    const Strings& members = plan.groups.at(name).members;
    plan.scaling_groups.at(name).members = members;
    for (const std::string& member : members) {
      if (plan.groups.contains(member) && !plan.scaling_groups.contains(member)) {
        plan.scaling_groups.set(member, {});
      }
    }
  }
}

/// The scaling groups as a forest, with nodes for leaves.
class Forest {
 public:
  Forest(const Section& groups, const Placement& placement, Plan& plan)
      : groups_{groups}, placement_{placement}, plan_{plan} {}

  /// False, and reported, if the groups do not form one.
  bool build() {
    const Report& report = groups_.begin()->second.report();
    const std::size_t errors = report.error_count();
    Dependencies nesting{plan_.scaling_groups.keys()};
    for (std::size_t group = 0; group < plan_.scaling_groups.size(); ++group) {
      for (const Item& written : groups_.at(name_of(group))["members"].items()) {
        const std::optional<std::string> member = written.reference();
        if (!member || !join(*member, group, written)) continue;
        if (const auto inner = plan_.scaling_groups.position_of(*member))
          nesting.add(group, *inner, "has the member", written);
      }
    }
    const std::vector<std::size_t> inner_first = nesting.order("groups");
    if (report.error_count() > errors) return false;
    chains_.resize(inner_first.size());
    std::for_each(inner_first.rbegin(), inner_first.rend(),
                  [this](std::size_t group) { find_chain(group); });
    return true;
  }

  /// A group multiplies whole containers, or nodes within one. So if its nodes lie in several
  /// outermost containers, those must be in the group too.
  void check_containers() const {
    std::vector<std::size_t> outermost(placement_.spots.size());
    std::vector<std::vector<std::size_t>> nodes_of_tree(chains_.size());
    for (const std::size_t node : placement_.order) {
      const Placement::Spot& spot = placement_.spots[node];
      outermost[node] = spot.container ? outermost[*spot.container] : node;
      if (const Chain* chain = chain_of(node); chain != nullptr && spot.certain)
        nodes_of_tree[chain->front()].push_back(node);
    }
    for (const std::vector<std::size_t>& nodes : nodes_of_tree) {
      const auto stray = std::find_if(nodes.begin(), nodes.end(), [&](std::size_t node) {
        const Chain* chain = chain_of(outermost[node]);
        return chain == nullptr || chain->front() != chain_of(node)->front();
      });
      if (stray == nodes.end()) continue;
      const auto other = std::find_if(nodes.begin(), nodes.end(), [&](std::size_t node) {
        return outermost[node] != outermost[*stray];
      });
      if (other != nodes.end()) report_apart(*stray, *other, outermost[*stray]);
    }
  }

  /// What lies inside a member is multiplied with it already.
  void drop_contained_members() {
    std::set<std::string> dropped;
    std::vector<std::vector<std::size_t>> around(placement_.spots.size());
    for (const std::size_t node : placement_.order) {
      std::vector<std::size_t>& groups =
          around[node];  // Those of its containers, and then its own.
      if (const auto container = placement_.spots[node].container) groups = around[*container];
      const Chain* own = chain_of(node);
      if (own == nullptr) continue;
      for (const std::size_t group : groups) {
        const auto parting =
            std::mismatch(own->begin(), own->end(), chains_[group].begin(), chains_[group].end())
                .first;
        if (parting != own->begin())
          dropped.insert(parting == own->end() ? node_name(node) : name_of(*parting));
      }
      if (std::find(groups.begin(), groups.end(), own->back()) == groups.end())
        groups.push_back(own->back());
      check_depth(own->back(), groups.size());
    }
    for (auto& [name, group] : plan_.scaling_groups) {
      std::erase_if(group.members,
                    [&](const std::string& member) { return dropped.contains(member); });
    }
  }

 private:
  /// Groups, from an outermost one inwards.
  using Chain = std::vector<std::size_t>;

  struct Membership {
    std::size_t group = 0;
    Item written;
  };

  [[nodiscard]] const std::string& name_of(std::size_t group) const {
    return plan_.scaling_groups.entry(group).first;
  }
  [[nodiscard]] const std::string& node_name(std::size_t node) const {
    return plan_.nodes.entry(node).first;
  }

  [[nodiscard]] const Chain* chain_of(std::size_t node) const {
    const Membership* membership = memberships_.find(node_name(node));
    return membership != nullptr ? &chains_[membership->group] : nullptr;
  }

  bool join(const std::string& member, std::size_t group, const Item& written) {
    const Membership* earlier = memberships_.find(member);
    if (earlier == nullptr) {
      memberships_.set(member, {group, written});
    } else if (earlier->group != group) {
      written.error(fmt::format("'{}' can be a member of only one scaling group", member), {},
                    {earlier->written.note(
                        fmt::format("it is already a member of '{}'", name_of(earlier->group)))});
    }
    return earlier == nullptr;
  }

  void find_chain(std::size_t group) {
    if (const Membership* outer = memberships_.find(name_of(group)))
      chains_[group] = chains_[outer->group];
    chains_[group].push_back(group);
    check_depth(group, chains_[group].size());
  }

  void check_depth(std::size_t group, std::size_t depth) const {
    if (depth > reading::max_depth)
      groups_.at(name_of(group))
          .give_up(fmt::format("groups are nested deeper than the limit of {} levels",
                               reading::max_depth));
  }

  void report_apart(std::size_t stray, std::size_t other, std::size_t container) const {
    memberships_.at(node_name(stray))
        .written.error(
            fmt::format(
                "'{}' cannot scale together with '{}', which lies outside its container '{}'",
                node_name(stray), node_name(other), node_name(container)),
            fmt::format("make '{}' the member instead", node_name(container)),
            {memberships_.at(node_name(other))
                 .written.note(fmt::format("'{}' is a member here", node_name(other)))});
  }

  const Section& groups_;
  const Placement& placement_;
  Plan& plan_;
  OrderedMap<Membership> memberships_;
  std::vector<Chain> chains_;  ///< Of each group, ending in itself.
};

}  // namespace

void read_scaling_groups(const Sections& sections, const Placement& placement, Calls& calls,
                         Plan& plan) {
  read_policies(sections.policies, calls, plan);
  if (plan.scaling_groups.empty()) return;
  add_members(plan);
  Forest forest{sections.groups, placement, plan};
  if (!forest.build()) return;
  forest.check_containers();
  forest.drop_contained_members();
}

}  // namespace tutti::cloudify
