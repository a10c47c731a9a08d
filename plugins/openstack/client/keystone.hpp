#pragma once

#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/common/cloud/requests.hpp"

namespace tutti::openstack {

/// The part of a configuration that a login depends on.
[[nodiscard]] Map credentials_in(const Map& config);

/// Logs in by password or application credential, with Keystone v3 or else v2. The details are
/// `project_id` and `endpoints`, a list of {type, interface, region, url}.
[[nodiscard]] cloud::Login log_in(cloud::Attempt& attempt, const cloud::Dialect& dialect,
                                  const Map& credentials);

/// `url` less a final slash and a final version, such as /v2.0.
[[nodiscard]] std::string without_version(std::string url);

}  // namespace tutti::openstack
