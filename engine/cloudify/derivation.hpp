#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/cloudify/sections.hpp"
#include "engine/reading/dependencies.hpp"

namespace tutti::cloudify {

/// One type of a section, by its position there.
struct Derivation {
  std::size_t type = 0;
  std::optional<std::size_t> parent;
  bool complete = true;  ///< False if it names a parent that cannot be used.
};

/// The types of `section`, each after its parent and after whatever else `dependencies` says that
/// it needs. Reports unknown parents, cycles, and chains past the limit.
[[nodiscard]] std::vector<Derivation> derivation_order(const Section& section,
                                                       std::string_view noun,
                                                       Dependencies dependencies);

}  // namespace tutti::cloudify
