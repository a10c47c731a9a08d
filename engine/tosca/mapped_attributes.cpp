#include "engine/tosca/mapped_attributes.hpp"

#include "engine/deploy/attribute_types.hpp"
#include "engine/tosca/paths.hpp"

namespace tutti::tosca {
namespace {

using Names = OrderedMap<bool>;

void declare(Node& node, const Strings& owner, const Features& features, const Names& mapped) {
  // Every property is an attribute too, unless one has its name.
  for (const Definitions* definitions : {&features.properties, &features.attributes}) {
    for (const auto& [name, definition] : *definitions) {
      if (!mapped.contains(name)) continue;
      Strings place = owner;
      place.push_back(name);
      node.attribute_types.set(attribute_key(place), definition.schema);
    }
  }
}

}  // namespace

void declare_mapped_attributes(Service& service) {
  // Where a path leads may be open until deployment, so any attribute that one names is declared.
  Names mapped;
  for (const Use& path : service.attribute_paths) {
    for (const Item& step : path.written.items()) mapped.set(word_of(step), true);
  }
  if (mapped.empty()) return;
  for (auto& [name, each] : service.nodes) {
    if (each.type == nullptr) continue;
    declare(each.node, {}, each.type->features, mapped);
    for (const auto& [capability, definition] : each.type->capabilities)
      declare(each.node, {"tosca.capabilities", capability}, definition.features, mapped);
    for (const Link* link : each.links) {
      if (link->type != nullptr)
        declare(each.node, {"tosca.relationships", link->name}, link->type->features, mapped);
    }
  }
}

}  // namespace tutti::tosca
