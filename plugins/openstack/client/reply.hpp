#pragma once

#include <string>

#include "plugins/common/cloud/requests.hpp"

namespace tutti::openstack {

/// An answer of any status. Throttling and a failing cloud have been dealt with before.
struct Reply {
  Reply(const HttpCall& call, const HttpReply& reply);

  int status;
  Value body;  ///< Null unless it is JSON.
  /// For an error: the call, the status, OpenStack's message and the request id.
  std::string complaint;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }

  /// Neutron's name for the error, such as "OverQuota".
  [[nodiscard]] std::string error_type() const;

  /// Fails the operation for good, unless the status is a success or `tolerated`.
  void require(int tolerated = 0) const;
};

/// How OpenStack's services word their errors and ask for patience.
[[nodiscard]] cloud::Dialect openstack_dialect(HttpClientOptions tls = {});

}  // namespace tutti::openstack
