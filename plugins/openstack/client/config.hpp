#pragma once

#include "plugins/common/cloud/attempt.hpp"

// A configuration is a flat map, whose keys are the names of the OS_* variables in lower case and
// without the prefix: auth_url, username, project_name, region_name. `region` and `ca_cert` are
// understood too.

namespace tutti::openstack {

/// `base` under the entries of `top` that are not empty. Where `top` says a thing in one way, such
/// as the project by name, it also displaces the other ways in `base`, such as the project's id.
[[nodiscard]] Map layered(Map base, const Map& top);

/// `given` over what the host lends: clouds.yaml, then the OS_* variables, then the JSON file. A
/// layer that names a `cloud` starts afresh from that entry of clouds.yaml.
[[nodiscard]] Map complete_config(cloud::Attempt& attempt, const Map& given);

}  // namespace tutti::openstack
