#pragma once

#include <optional>
#include <string>

#include "plugins/common/cloud/requests.hpp"

namespace tutti::occi {

struct Config {
  std::string endpoint;  ///< Without a slash at its end.
  std::string auth;      ///< none, basic, digest, token or x509.
  std::string token;
  std::optional<HttpCall::Credentials> credentials;
  std::string tenant;      ///< The Keystone project to use; empty for any.
  cloud::Dialect dialect;  ///< It has the certificates.
};

/// The node's `occi_config` under the input of that name. For a relationship it is the source's, or
/// if that has none the target's. Files are read afresh, since a proxy certificate is short-lived.
[[nodiscard]] Config read_config(cloud::Attempt& attempt);

}  // namespace tutti::occi
