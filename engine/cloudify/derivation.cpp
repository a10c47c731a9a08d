#include "engine/cloudify/derivation.hpp"

#include <fmt/format.h>

namespace tutti::cloudify {

std::vector<Derivation> derivation_order(const Section& section, std::string_view noun,
                                         Dependencies dependencies) {
  std::vector<Derivation> derivations;
  for (const auto& [name, type] : section) {
    const Item written = type["derived_from"];
    const std::optional<std::string> parent = written.reference();
    Derivation derivation{.type = derivations.size(),
                          .parent = parent ? section.position_of(*parent) : std::nullopt};
    derivation.complete = (!type || type.is_map()) && (!written || derivation.parent);
    if (derivation.parent) {
      dependencies.add(derivation.type, *derivation.parent, "is derived from", written);
    } else if (parent) {
      written.unknown(noun, *parent, section);
    }
    derivations.push_back(derivation);
  }

  std::vector<std::size_t> depths(section.size());  // From 1, once a type has its place.
  std::vector<Derivation> ordered;
  for (const std::size_t type : dependencies.order(fmt::format("{}s", noun))) {
    Derivation& derivation = ordered.emplace_back(derivations[type]);
    depths[type] = 1;
    if (!derivation.parent) continue;
    if (*derivation.parent == type || depths[*derivation.parent] == 0) {
      derivation = {.type = type, .complete = false};
    } else {
      depths[type] += depths[*derivation.parent];
      reading::check_derivation_depth(section.entry(type).second, depths[type]);
    }
  }
  return ordered;
}

}  // namespace tutti::cloudify
