#pragma once

#include <string>

#include "plugins/vcloud/node.hpp"

namespace tutti::vcloud {

/// The configuration file, under the node's `vcloud_config`. For a relationship that is the
/// source's, or if that has none the target's. Its secrets are hidden from the log.
[[nodiscard]] Fields read_config(cloud::Attempt& attempt);

/// The token of an earlier login, if that is the way in.
[[nodiscard]] std::string given_token(const Fields& config);

/// The server to call: "https://vcloud.example:443".
[[nodiscard]] std::string origin_of(cloud::Attempt& attempt, const Fields& config);

}  // namespace tutti::vcloud
