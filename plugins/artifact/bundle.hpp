#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/common/address_policy.hpp"
#include "plugins/script/process/process.hpp"
#include "plugins/sdk/model.hpp"

namespace tutti::artifact {

/// The files that an operation gets, side by side in one folder.
struct Bundle {
  struct Copy {
    std::string name;
    std::string destination;  ///< On the operation's host.
    bool remove = false;      ///< Once the operation has succeeded.
  };

  std::string title;              ///< The implementation, for messages.
  std::vector<StagedFile> files;  ///< The implementation first.
  OrderedMap<std::string> names;  ///< Of the node's artifacts, to their files'.
  std::vector<Copy> copies;
};

/// The implementation, its dependencies, what its inputs ask for, and the node's other artifacts
/// that are in the blueprint. Throws Error.
[[nodiscard]] Bundle gather_files(OperationContext& context, const Implementation& implementation,
                                  const std::optional<AddressPolicy>& fetch_policy);

/// The variables that say where the operation stands, as the standard and Yorc name them.
[[nodiscard]] Map context_variables(OperationContext& context);

}  // namespace tutti::artifact
