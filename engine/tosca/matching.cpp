#include "engine/tosca/matching.hpp"

#include <fmt/format.h>

namespace tutti::tosca {
namespace {

std::string objection_to(const Wanted& wanted, const std::string& name,
                         const CapabilityDefinition& capability) {
  const Type* relationship = wanted.relationship;
  if (!wanted.source->is_any(capability.valid_sources))
    return fmt::format("its capability '{}' admits only sources of type {}", name,
                       names_of(capability.valid_sources));
  if (relationship == nullptr) return {};
  if (!relationship->is_any(capability.valid_relationships))
    return fmt::format("its capability '{}' admits only relationships of type {}", name,
                       names_of(capability.valid_relationships));
  if (!capability.type->is_any(relationship->valid_capabilities))
    return fmt::format("'{}' leads only to a capability of type {}", relationship->name,
                       names_of(relationship->valid_capabilities));
  return {};
}

std::string objection_of_relationship(const Wanted& wanted, const Type& target) {
  const Type* relationship = wanted.relationship;
  if (relationship == nullptr) return {};
  if (!target.is_any(relationship->valid_targets))
    return fmt::format("'{}' leads only to a node of type {}", relationship->name,
                       names_of(relationship->valid_targets));
  if (!wanted.source->is_any(relationship->valid_sources))
    return fmt::format("'{}' starts only at a node of type {}", relationship->name,
                       names_of(relationship->valid_sources));
  return {};
}

}  // namespace

std::string Wanted::describe() const {
  std::string text = node != nullptr ? fmt::format("a node of type {}", node->name) : "a node";
  if (!capability_name.empty())
    return fmt::format("{} with the capability '{}'", text, capability_name);
  return capability != nullptr
             ? fmt::format("{} with a capability of type {}", text, capability->name)
             : text;
}

Fit fit(const Wanted& wanted, const Type& target) {
  Fit best;
  int best_rank = -1;
  for (const auto& [name, capability] : target.capabilities) {
    if (capability.type == nullptr ||
        (!wanted.capability_name.empty() && name != wanted.capability_name) ||
        (wanted.capability != nullptr && !capability.type->is_a(*wanted.capability)))
      continue;
    std::string objection = objection_to(wanted, name, capability);
    if (!wanted.names_capability() && !objection.empty()) continue;
    // Of several that admit it, the requirement's namesake, and else the first.
    const int rank = (objection.empty() ? 2 : 0) + (name == wanted.name ? 1 : 0);
    if (rank <= best_rank) continue;
    best = {name, std::move(objection)};
    best_rank = rank;
  }
  if (best.objection.empty()) best.objection = objection_of_relationship(wanted, target);
  return best;
}

}  // namespace tutti::tosca
