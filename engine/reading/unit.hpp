#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/reading/location.hpp"
#include "engine/yaml/node.hpp"

namespace tutti::reading {

class Report;

/// One file of a blueprint, under one namespace.
struct Unit {
  Report* report = nullptr;
  std::size_t order = 0;  ///< In which files merge; the main file is 0.
  Location location;
  const yaml::Node* root = nullptr;
  std::string name_space;  ///< "outer--inner"; empty for none.
  int version = 0;         ///< Where each file has its own, as in TOSCA: 13 for 1.3.
  bool base_types = false;
  bool gated = true;  ///< False if it is bundled, or is already refused for its version.

  const Unit* importer = nullptr;
  const yaml::Node* import = nullptr;             ///< The importer's line for this file.
  const yaml::Node* import_properties = nullptr;  ///< What that line gives the file's plugins.

  [[nodiscard]] bool bundled() const { return location.kind == Location::Kind::bundled; }

  /// What a name in this file is called in the whole blueprint.
  [[nodiscard]] std::string qualify(std::string_view name) const;
};

}  // namespace tutti::reading
