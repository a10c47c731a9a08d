#include "engine/deploy/incumbents.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/deploy/refusal.hpp"

namespace tutti {
namespace {

constexpr std::string_view bad_hint = "illegal_execution_parameters_error";

[[noreturn]] void refuse(std::string message) {
  throw Rejection{{{.message = std::move(message)}}, std::string{bad_hint}};
}

std::string key_of(std::string_view name, std::string_view place) {
  return fmt::format("{}:{}{}", name.size(), name, place);
}

/// Positions change in an update, so a relationship is known by its ends and its type.
std::string key_of(const Node& source, const Relationship& relationship) {
  return key_of(source.name, key_of(relationship.type, relationship.target));
}

/// Whether the new layout puts `unit` into the scaling groups that its `instance` is in now.
bool is_in_groups_of(const Unit& unit, const Instance& instance, const Layout& layout) {
  const auto group_around = [&](const Unit& inner) {
    const Unit* parent = inner.parent ? &layout.units[*inner.parent] : nullptr;
    return parent != nullptr && parent->node == nullptr ? parent : nullptr;
  };
  const Unit* planned = group_around(unit);
  for (const GroupInstance& group : instance.scaling_groups) {
    if (planned == nullptr || planned->name != group.name) return false;
    planned = group_around(*planned);
  }
  return planned == nullptr;
}

}  // namespace

Incumbents::Incumbents(const Topology& current, const Layout& layout, const RemovalHints& hints)
    : current_{current}, hints_{hints} {
  for (const Unit& unit : layout.units) {
    if (unit.node == nullptr) continue;
    auto instances = current.instances_of(unit.name);
    std::stable_sort(
        instances.begin(), instances.end(),
        [](const Instance* left, const Instance* right) { return left->index < right->index; });
    for (const Instance* instance : instances) {
      enqueue(*instance, is_in_groups_of(unit, *instance, layout));
      note_choices(*instance);
    }
  }
  for (const Instance& instance : current.instances()) {
    ids_.insert(instance.id);
    for (const GroupInstance& group : instance.scaling_groups) ids_.insert(group.id);
  }

  Refusal refusal;
  const Ids keep{hints.keep.begin(), hints.keep.end()};
  for (const Strings* list : {&hints.remove_first, &hints.keep}) {
    for (const std::string& id : *list) {
      if (!has(id)) {
        refusal.add(fmt::format("the deployment has no instance '{}'", id), "", bad_hint);
      } else if (list == &hints.remove_first && keep.contains(id)) {
        refusal.add(fmt::format("instance '{}' is both included and excluded", id), "", bad_hint);
      }
    }
  }
  refusal.throw_if_any();
  unwanted_ = with_lineages(hints.remove_first);
  kept_ = with_lineages(hints.keep);
}

// An instance whose groups have changed around it may take any free place in its container.
void Incumbents::enqueue(const Instance& instance, bool in_same_groups) {
  const Instance* container = current_.container_of(instance);
  std::string_view parent;
  if (container != nullptr) parent = container->id;
  if (!in_same_groups) return regrouped_[key_of(instance.node, parent)].ids.push_back(instance.id);

  for (std::size_t left = instance.scaling_groups.size(); left > 0; --left) {
    const GroupInstance& group = instance.scaling_groups[left - 1];
    if (ids_.insert(group.id).second) placed_[key_of(group.name, parent)].push_back(group.id);
    parent = group.id;
  }
  placed_[key_of(instance.node, parent)].push_back(instance.id);
}

void Incumbents::note_choices(const Instance& instance) {
  for (const Link& link : instance.links) {
    const Relationship& relationship = current_.relationship_of(instance, link);
    if (relationship.hosted && !relationship.contained) depended_on_.insert(link.target);
    const Value& type = relationship.properties.get("connection_type");
    if (relationship.contained || !type.is_string() || type.as_string() != "all_to_one") continue;
    std::string& chosen = chosen_targets_[key_of(current_.node_of(instance), relationship)];
    if (!chosen.empty()) continue;
    chosen = link.target;
    depended_on_.merge(with_lineages({chosen}));
  }
}

Strings Incumbents::lineage_of(const std::string& id) const {
  const Instance* instance = current_.find(id);
  return instance != nullptr ? current_.lineage_of(*instance) : Strings{id};
}

Incumbents::Ids Incumbents::with_lineages(const Strings& ids) const {
  Ids all;
  for (const std::string& id : ids) {
    for (std::string& around : lineage_of(id)) all.insert(std::move(around));
  }
  return all;
}

Strings Incumbents::take(const Unit& unit, const std::string& parent,
                         const std::string& container) {
  Strings ids;
  if (ids_.empty()) return ids;
  if (const auto found = placed_.find(key_of(unit.name, parent)); found != placed_.end()) {
    ids = std::move(found->second);
  }
  if (ids.size() > unit.each) shorten(ids, unit);
  if (const auto found = regrouped_.find(key_of(unit.name, container)); found != regrouped_.end()) {
    Queue& queue = found->second;
    while (ids.size() < unit.each && queue.taken < queue.ids.size())
      ids.push_back(queue.ids[queue.taken++]);
  }
  return ids;
}

// The newest go first, but the target of an all_to_one relationship, or a host of
// something that stays, is spared if it can be.
void Incumbents::shorten(Strings& ids, const Unit& unit) {
  candidates_.insert(ids.begin(), ids.end());
  for (const std::string& id : ids) {
    if (kept_.contains(id) && unwanted_.contains(id)) {
      refuse(fmt::format("'{}' holds both an included and an excluded instance", id));
    }
  }
  const auto rank = [&](const std::string& id) {
    if (kept_.contains(id)) return 0;
    if (unwanted_.contains(id)) return 3;
    return depended_on_.contains(id) ? 1 : 2;
  };
  Strings ranked = ids;
  std::stable_sort(
      ranked.begin(), ranked.end(),
      [&](const std::string& left, const std::string& right) { return rank(left) < rank(right); });
  if (kept_.contains(ranked[unit.each])) {
    refuse(
        fmt::format("more instances of '{}' are excluded from removal than the {} that will remain",
                    unit.name, unit.each));
  }
  const Ids leaving{ranked.begin() + static_cast<std::ptrdiff_t>(unit.each), ranked.end()};
  std::erase_if(ids, [&](const std::string& id) { return leaving.contains(id); });
}

void Incumbents::require_hints_used() const {
  if (candidates_.empty()) return;
  for (const std::string& id : hints_.remove_first) {
    const Strings lineage = lineage_of(id);
    const auto is_candidate = [&](const std::string& around) {
      return candidates_.contains(around);
    };
    if (std::none_of(lineage.begin(), lineage.end(), is_candidate)) {
      refuse(fmt::format("instance '{}' is not part of what is being scaled", id));
    }
  }
}

const std::string& Incumbents::chosen_target(const Node& source,
                                             const Relationship& relationship) const {
  return chosen_targets_.get(key_of(source, relationship));
}

}  // namespace tutti
