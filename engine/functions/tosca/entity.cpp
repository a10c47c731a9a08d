#include "engine/functions/tosca/entity.hpp"

#include <fmt/format.h>

namespace tutti {
namespace {

const NodeCapability& capability_in(const Entity& entity) {
  return entity.owner.node->capabilities.get(entity.capability);
}

}  // namespace

Parties Entity::parties() const {
  return kind == Kind::relationship ? link : Parties{.self = owner};
}

Strings Entity::storage() const {
  if (kind == Kind::node) return {};
  if (kind == Kind::capability) return {"tosca.capabilities", capability};
  const Instance* target = link.target.instance;
  return {"tosca.relationships", link.relationship->name, target != nullptr ? target->id : ""};
}

std::string Entity::describe() const {
  std::string node = fmt::format("node '{}'", owner.node->name);
  if (kind == Kind::node) return node;
  return kind == Kind::capability
             ? fmt::format("capability '{}' of {}", capability, node)
             : fmt::format("requirement '{}' of {}", link.relationship->name, node);
}

const Value* Entity::property(const std::string& name) const {
  if (kind == Kind::node) return owner.node->properties.find(name);
  if (kind == Kind::relationship) return link.relationship->properties.find(name);
  const Value* given =
      link.relationship != nullptr ? link.relationship->capability_properties.find(name) : nullptr;
  return given != nullptr ? given : capability_in(*this).properties.find(name);
}

const Value* Entity::attribute(const std::string& name) const {
  if (kind == Kind::node) return owner.node->attributes.find(name);
  return (kind == Kind::capability ? capability_in(*this).attributes
                                   : link.relationship->attributes)
      .find(name);
}

}  // namespace tutti
