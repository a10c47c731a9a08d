#include "engine/deploy/expand.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/random.hpp"
#include "engine/deploy/declarations.hpp"
#include "engine/deploy/incumbents.hpp"
#include "engine/deploy/layout.hpp"
#include "engine/deploy/matching.hpp"

namespace tutti {
namespace {

class Expansion {
 public:
  Expansion(const Plan& plan, const Topology& current, const RemovalHints& hints,
            const SuffixSource& suffix)
      : current_{current},
        suffix_{suffix},
        layout_{lay_out(plan)},
        incumbents_{current, layout_, hints},
        places_(layout_.units.size()) {}

  std::vector<Instance> run() {
    for (const std::size_t unit : layout_.outermost_first) fill_places(unit);
    incumbents_.require_hints_used();
    std::vector<Instance> instances;
    instances.reserve(instance_count());
    for (std::size_t unit = 0; unit < places_.size() && layout_.units[unit].node != nullptr;
         ++unit) {
      for (Instance& instance : instances_of(unit)) instances.push_back(std::move(instance));
    }
    return instances;
  }

 private:
  /// An instance of a unit. Each of the others is an id, or empty.
  struct Place {
    std::string id;
    std::string container;  ///< For what is directly inside: this, unless it is a group's.
    std::string host;       ///< The outermost, where hosts are nested.
  };

  [[nodiscard]] std::size_t instance_count() const {
    std::size_t count = 0;
    for (const Unit& unit : layout_.units) count += unit.node != nullptr ? unit.total : 0;
    return count;
  }

  std::string new_id(std::string_view name) {
    for (;;) {
      std::string id = fmt::format("{}_{}", name, suffix_());
      if (!incumbents_.has(id) && !std::exchange(new_ids_[id], true)) return id;
    }
  }

  void fill_places(std::size_t position) {
    const Unit& unit = layout_.units[position];
    const bool is_host = unit.node != nullptr && unit.node->host == unit.name;
    const std::vector<Place> top(1);
    places_[position].reserve(unit.total);
    for (const Place& parent : unit.parent ? places_[*unit.parent] : top) {
      Strings ids = incumbents_.take(unit, parent.id, parent.container);
      while (ids.size() < unit.each) ids.push_back(new_id(unit.name));
      for (const std::string& id : ids) {
        places_[position].push_back({id, unit.node != nullptr ? id : parent.container,
                                     is_host && parent.host.empty() ? id : parent.host});
      }
    }
  }

  /// In the order of their indexes. A new one's follows every index that the node has now.
  std::vector<Instance> instances_of(std::size_t position) {
    const Unit& unit = layout_.units[position];
    int last_index = 0;
    for (const Instance* old : current_.instances_of(unit.name))
      last_index = std::max(last_index, old->index);

    std::vector<Instance> instances;
    instances.reserve(unit.total);
    for (const Place& place : places_[position]) {
      Instance instance{.id = place.id, .node = unit.node->name};
      if (const Instance* old = current_.find(place.id)) {
        instance = *old;
        instance.links.clear();
      } else {
        instance.index = ++last_index;
      }
      instance.host = place.host.empty() ? std::nullopt : std::optional{place.host};
      instance.scaling_groups = groups_around(unit, instances.size());
      instances.push_back(std::move(instance));
    }
    for (std::size_t relationship = 0; relationship < unit.wirings.size(); ++relationship) {
      link(instances, unit, relationship);
    }
    const auto by_index = [](const Instance& left, const Instance& right) {
      return left.index < right.index;
    };
    if (!std::is_sorted(instances.begin(), instances.end(), by_index)) {
      std::sort(instances.begin(), instances.end(), by_index);
    }
    return instances;
  }

  [[nodiscard]] std::vector<GroupInstance> groups_around(const Unit& unit,
                                                         std::size_t number) const {
    std::vector<GroupInstance> groups;
    for (const Unit* inner = &unit; inner->parent;) {
      const std::size_t parent = inner->parent.value_or(0);
      number /= inner->each;
      inner = &layout_.units[parent];
      if (inner->node != nullptr) break;
      groups.push_back({std::string{inner->name}, places_[parent][number].id});
    }
    return groups;
  }

  void link(std::vector<Instance>& sources, const Unit& unit, std::size_t relationship) const {
    const Unit::Wiring& wiring = unit.wirings[relationship];
    const std::vector<Place>& targets = places_[wiring.target];
    if (sources.empty() || targets.empty()) return;
    if (is_selective(unit.node->relationships[relationship])) return;
    if (wiring.to_one) {
      const std::string& target =
          one_of(targets, *unit.node, unit.node->relationships[relationship]);
      for (Instance& source : sources) source.links.push_back({relationship, target});
      return;
    }
    const std::size_t sources_per_part = sources.size() / wiring.parts;
    const std::size_t targets_per_part = targets.size() / wiring.parts;
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const std::size_t first = source / sources_per_part * targets_per_part;
      for (std::size_t target = first; target < first + targets_per_part; ++target) {
        sources[source].links.push_back({relationship, targets[target].id});
      }
    }
  }

  /// The earlier choice if it is still there, else the smallest id.
  [[nodiscard]] const std::string& one_of(const std::vector<Place>& targets, const Node& source,
                                          const Relationship& relationship) const {
    const std::string& chosen = incumbents_.chosen_target(source, relationship);
    const std::string* smallest = &targets.front().id;
    for (const Place& target : targets) {
      if (target.id == chosen) return chosen;
      if (target.id < *smallest) smallest = &target.id;
    }
    return *smallest;
  }

  const Topology& current_;
  const SuffixSource& suffix_;
  Layout layout_;
  Incumbents incumbents_;
  std::vector<std::vector<Place>> places_;  ///< By unit.
  OrderedMap<bool> new_ids_;
};

}  // namespace

std::string random_suffix() {
  return random_text(6);
}

std::vector<Instance> expand(const Plan& plan, const SuffixSource& suffix) {
  return reexpand(plan, Topology{{}, {}}, {}, suffix);
}

std::vector<Instance> reexpand(const Plan& plan, const Topology& current, const RemovalHints& hints,
                               const SuffixSource& suffix) {
  std::vector<Instance> instances = Expansion{plan, current, hints, suffix}.run();
  match_instances(plan, current, instances);
  check_declared(plan, instances);
  return instances;
}

}  // namespace tutti
