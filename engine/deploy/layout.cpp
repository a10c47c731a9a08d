#include "engine/deploy/layout.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/matching.hpp"
#include "engine/deploy/refusal.hpp"

namespace tutti {
namespace {

using Position = std::optional<std::size_t>;

class Planner {
 public:
  explicit Planner(const Plan& plan) : plan_{plan} {}

  Layout run() {
    units_.reserve(plan_.nodes.size() + plan_.scaling_groups.size());
    for (const auto& [name, node] : plan_.nodes) add_unit(name, &node, node.count);
    for (const auto& [name, group] : plan_.scaling_groups) add_unit(name, nullptr, group.count);
    find_parents();
    refusal_.throw_if_any();
    count_instances();
    refusal_.throw_if_any();
    for (std::size_t source = 0; source < plan_.nodes.size(); ++source) wire(source);
    refusal_.throw_if_any();
    return {std::move(units_), std::move(order_)};
  }

 private:
  void add_unit(const std::string& name, const Node* node, const InstanceCount& count) {
    const std::int64_t each = count.current.as_integer();
    if (each < 0) refusal_.add(fmt::format("'{}' cannot have {} instances", name, each));
    if (!plan_.lifecycle.empty()) check_bounds(name, count);

    units_.push_back({.name = name, .node = node, .each = static_cast<std::size_t>(each)});
  }

  /// Cloudify's bounds are only advice.
  void check_bounds(const std::string& name, const InstanceCount& count) {
    const std::int64_t each = count.current.as_integer();
    const bool too_few = each < count.minimum.as_integer();
    if (!too_few && (count.maximum == Value{-1} || each <= count.maximum.as_integer())) return;
    refusal_.add(fmt::format("'{}' cannot have {}: its {} is {}", name,
                             count_of(static_cast<std::size_t>(each), "instance"),
                             too_few ? "min_instances" : "max_instances",
                             (too_few ? count.minimum : count.maximum).as_integer()),
                 "that is a property of its capability 'scalable'");
  }

  [[nodiscard]] std::size_t position_of(const std::string& name) const {
    if (const Position group = plan_.scaling_groups.position_of(name))
      return plan_.nodes.size() + *group;
    if (const Position node = plan_.nodes.position_of(name)) return *node;
    throw not_found("node", name);
  }

  [[nodiscard]] Position container_of(const Node& node) const {
    for (const Relationship& relationship : node.relationships) {
      if (relationship.contained) return position_of(relationship.target);
    }
    return std::nullopt;
  }

  /// A group comes between its members and their container.
  void find_parents() {
    for (const auto& [name, group] : plan_.scaling_groups) {
      for (const std::string& member : group.members) {
        units_[position_of(member)].parent = position_of(name);
      }
    }
    std::vector<std::optional<Position>> containers(units_.size());
    for (std::size_t node = 0; node < plan_.nodes.size(); ++node) {
      const Position container = container_of(*units_[node].node);
      std::size_t at = node;
      for (; !containers[at]; at = units_[at].parent.value_or(at))
        containers[at].emplace(container);
      if (containers[at] != std::optional<Position>{std::in_place, container}) {
        refusal_.add(fmt::format(
            "the members of scaling group '{}' are not all in the same container: '{}' differs",
            units_[at].name, units_[node].name));
      }
    }
    for (std::size_t at = 0; at < units_.size(); ++at) {
      if (!units_[at].parent) units_[at].parent = containers[at].value_or(std::nullopt);
    }
  }

  void count_instances() {
    std::vector<std::vector<std::size_t>> children(units_.size());
    for (std::size_t at = 0; at < units_.size(); ++at) {
      const Position parent = units_[at].parent;
      (parent ? children[*parent] : order_).push_back(at);
    }
    groups_.resize(units_.size());
    std::size_t instances = 0;
    for (std::size_t next = 0; next < order_.size(); ++next) {
      const std::size_t at = order_[next];
      Unit& unit = units_[at];
      if (unit.parent) {
        const Enclosure& outer = groups_[*unit.parent];
        groups_[at] =
            units_[*unit.parent].node != nullptr ? outer : Enclosure{unit.parent, outer.depth + 1};
      }
      unit.total =
          std::min(unit.each, max_instances + 1) * (unit.parent ? units_[*unit.parent].total : 1);
      instances += unit.total;
      if (instances > max_instances) {
        return refusal_.add(
            fmt::format("with those of '{}', the deployment would pass the limit of {} instances",
                        unit.name, max_instances),
            "a count applies to each instance of the container or scaling group");
      }
      order_.insert(order_.end(), children[at].begin(), children[at].end());
    }
    if (order_.size() < units_.size()) refusal_.add("nodes and scaling groups contain each other");
  }

  /// The innermost scaling group that holds both.
  [[nodiscard]] Position shared_group(std::size_t one, std::size_t other) const {
    Enclosure first = groups_[one];
    Enclosure second = groups_[other];
    while (first.group && second.group && first.group != second.group) {
      Enclosure& deeper = first.depth > second.depth ? first : second;
      deeper = groups_[deeper.group.value_or(0)];
    }
    return first.group == second.group ? first.group : std::nullopt;
  }

  void wire(std::size_t source) {
    Unit& unit = units_[source];
    add_links(unit, unit.total * groups_[source].depth);
    for (const Relationship& relationship : unit.node->relationships) {
      Unit::Wiring wiring{.target = position_of(relationship.target)};
      const std::size_t targets = units_[wiring.target].total;
      const Position group = shared_group(source, wiring.target);
      if (relationship.contained) {
        wiring.parts = targets;
      } else {
        wiring.parts = group ? units_[*group].total : 1;
        wiring.to_one = is_to_one(unit, relationship, targets > 0 ? group : std::nullopt);
      }
      if (unit.total > 0 && !is_selective(relationship))
        add_links(unit, unit.total * (wiring.to_one ? 1 : targets / wiring.parts));
      unit.wirings.push_back(wiring);
    }
  }

  bool is_to_one(const Unit& source, const Relationship& relationship, Position group) {
    const auto refuse = [&](const std::string& fault, std::string hint) {
      refusal_.add(fmt::format("the relationship from '{}' to '{}' {}", source.name,
                               relationship.target, fault),
                   std::move(hint));
    };
    const bool to_one = relationship.properties.get("connection_type") == Value{"all_to_one"};
    const bool cloudify = plan_.dialect.starts_with("cloudify_dsl_");
    if (const auto fault = cloudify ? wiring_fault(relationship) : std::nullopt) {
      refuse(fault->message, fault->hint);
    } else if (to_one && group && source.total > 0) {
      refuse(fmt::format("cannot be all_to_one, as both are in scaling group '{}'",
                         units_[*group].name),
             "all_to_all already keeps links inside one instance of the group");
    }
    return to_one;
  }

  void add_links(const Unit& source, std::size_t count) {
    if (links_ > max_links) return;
    links_ += count;
    if (links_ > max_links) {
      refusal_.add(fmt::format("with those of '{}', the deployment would pass the limit of {} "
                               "links between instances",
                               source.name, max_links),
                   "all_to_all links every pair; all_to_one or a scaling group makes fewer");
    }
  }

  /// The innermost scaling group around a unit, and how many there are.
  struct Enclosure {
    Position group;
    std::size_t depth = 0;
  };

  const Plan& plan_;
  Refusal refusal_;
  std::vector<Unit> units_;

  std::vector<std::size_t> order_;
  std::vector<Enclosure> groups_;
  std::size_t links_ = 0;
};

}  // namespace

std::optional<Problem> wiring_fault(const Relationship& relationship) {
  if (relationship.contained) return std::nullopt;
  if (!contains(relationship.type_hierarchy, "cloudify.relationships.depends_on") &&
      !contains(relationship.type_hierarchy, "cloudify.relationships.connected_to")) {
    return Problem{
        {"type"},
        fmt::format("is of type {}, which cannot be deployed", relationship.type),
        "derive it from cloudify.relationships.depends_on, connected_to or contained_in"};
  }
  const Value& type = relationship.properties.get("connection_type");
  if (type == Value{"all_to_all"} || type == Value{"all_to_one"}) return std::nullopt;
  return Problem{
      {"properties", "connection_type"},
      "needs a connection_type of all_to_all or all_to_one",
      type.is_string() ? did_you_mean(type.as_string(), {"all_to_all", "all_to_one"}) : ""};
}

Layout lay_out(const Plan& plan) {
  return Planner{plan}.run();
}

}  // namespace tutti
