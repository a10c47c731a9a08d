#pragma once

#include "api/http/router.hpp"
#include "storage/audit.hpp"

namespace tutti::api {

/// Runs a route that may change something, and leaves an entry in the audit log if it does. It
/// never throws.
[[nodiscard]] http::Response run_audited(Audit& audit, const http::Router& router,
                                         http::Router::Match match, const http::Request& request,
                                         const Caller& caller);

}  // namespace tutti::api
