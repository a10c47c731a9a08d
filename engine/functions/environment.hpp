#pragma once

#include <optional>
#include <string>

#include "core/value.hpp"

namespace tutti {

/// What functions ask of the manager, on behalf of one deployment. What does not exist is an Error
/// that names it.
class Environment {
 public:
  virtual ~Environment() = default;

  [[nodiscard]] virtual Map runtime_properties(const std::string& instance) = 0;
  /// An instance's state, if that may have changed since the topology was read.
  [[nodiscard]] virtual std::optional<std::string> live_state(const std::string& /*instance*/) {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::string secret(const std::string& name) = 0;
  /// The same, but one that was stored as other JSON than a string has that type.
  [[nodiscard]] virtual Value secret_value(const std::string& name) { return secret(name); }

  /// The values of one of the deployment's labels; none if it has no such label.
  [[nodiscard]] virtual Strings label(const std::string& key) = 0;

  /// Another deployment's capability, evaluated.
  [[nodiscard]] virtual Value capability(const std::string& deployment,
                                         const std::string& name) = 0;

  /// The ids of the deployments in a deployment group.
  [[nodiscard]] virtual Strings deployment_group(const std::string& id) = 0;

  /// For `get_sys`: ("tenant", "name"), or "deployment" with "id", "name", "blueprint" or "owner".
  [[nodiscard]] virtual Value system_value(const std::string& entity,
                                           const std::string& property) = 0;

  /// The deployments that use this one: id to display name.
  [[nodiscard]] virtual OrderedMap<std::string> consumers() = 0;
};

}  // namespace tutti
