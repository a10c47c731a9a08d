#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/cloudify/location.hpp"
#include "engine/yaml/node.hpp"

namespace tutti::cloudify {

class Report;

inline constexpr std::string_view namespace_separator = "--";

/// One file of a blueprint, under one namespace.
struct Unit {
  Report* report = nullptr;
  std::size_t order = 0;  ///< In which files merge; the main file is 0.
  Location location;
  const yaml::Node* root = nullptr;
  std::string name_space;  ///< "outer--inner"; empty for none.
  bool base_types = false;
  bool gated = true;  ///< False if it is bundled, or is already refused for its version.

  const Unit* importer = nullptr;
  const yaml::Node* import = nullptr;             ///< The importer's line for this file.
  const yaml::Node* import_properties = nullptr;  ///< What that line gives the file's plugins.

  [[nodiscard]] bool bundled() const { return location.kind == Location::Kind::bundled; }

  /// What a name in this file is called in the whole blueprint.
  [[nodiscard]] std::string qualify(std::string_view name) const;

  /// Does the same for the inputs and nodes that the function calls in `value` name.
  void qualify_calls(Value& value) const;
};

/// Cloudify's own names are the same in every namespace, and a later file may define one again.
[[nodiscard]] bool is_cloudify_name(std::string_view name);

}  // namespace tutti::cloudify
