#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/model/instance.hpp"
#include "storage/store.hpp"

// Which deployments use which, and what that forbids.

namespace tutti {

/// Why one deployment uses another. The last two are followed by an instance's id.
namespace use_reason {
inline const std::string capability{capability_reason};
inline const std::string parent_label{parent_reason};
inline const std::string component = "component.";
inline const std::string shared_resource = "sharedresource.";
}  // namespace use_reason

/// The other deployments whose capabilities `topology` asks for, as far as can be told now.
[[nodiscard]] Strings capability_providers(Store& store, const DeploymentRecord& deployment,
                                           const Topology& topology);

/// The ids of the deployments that name this one as their parent.
[[nodiscard]] Strings children_of(const Store& store, Key deployment);

/// An update counts as using what its old and its new plan do. This forgets what the consumers of
/// `provider` have stopped using since.
void forget_outdated_uses(Store& store, const DeploymentRecord& provider);

/// The deployments that use `provider`, but for `owner` and its components, which go when it goes.
[[nodiscard]] Strings dependents(Store& store, const DeploymentRecord& provider, Key owner);

/// Throws an Error that names them, if there are any. `action` is a verb: "uninstall".
void require_no_dependents(Store& store, const DeploymentRecord& provider, Key owner,
                           std::string_view action);

}  // namespace tutti
