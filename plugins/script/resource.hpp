#pragma once

#include <optional>
#include <string>

#include "plugins/common/address_policy.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti {

/// A file of the blueprint. Throws Error if there is none at `path`.
[[nodiscard]] Path resource_file(OperationContext& context, const std::string& path);

struct ScriptFile {
  std::string title;  ///< Fit to be shown.
  std::string name;
  std::string content;
};

/// What `location` names: a file of the blueprint, or a URL. With a policy, which a daemon always
/// has, a blueprint cannot name this machine's files.
[[nodiscard]] ScriptFile read_script_file(OperationContext& context, const std::string& location,
                                          const std::optional<AddressPolicy>& policy);

}  // namespace tutti
