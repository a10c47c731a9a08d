#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/yaml/node.hpp"
#include "engine/yaml/scalars.hpp"

namespace tutti::reading {

class Report;
struct Unit;

inline constexpr std::string_view version_key = "tosca_definitions_version";

/// What the code that both front ends share must ask of a blueprint's language.
class Language {
 public:
  virtual ~Language() = default;

  [[nodiscard]] virtual yaml::Version yaml_version() const = 0;

  /// Whether a key that a file writes twice is an error, not a warning.
  [[nodiscard]] virtual bool refuses_duplicate_keys(const yaml::Node& /*root*/) const {
    return false;
  }

  /// What `version_key` holds for 1_`minor_version`.
  [[nodiscard]] virtual std::string version_name(int minor_version) const = 0;

  /// How to mend a name that is not among `known`. Nothing if that has been said already.
  [[nodiscard]] virtual std::optional<std::string> hint_for_unknown(Report& report,
                                                                    std::string_view name,
                                                                    const Strings& known) const = 0;

  /// What a name in a file is called in the whole blueprint.
  [[nodiscard]] virtual std::string qualify(const Unit& /*unit*/, std::string_view name) const {
    return std::string{name};
  }

  /// Does the same for the inputs and nodes that the function calls in a value name.
  virtual void qualify_calls(const Unit& /*unit*/, Value& /*value*/) const {}
};

}  // namespace tutti::reading
