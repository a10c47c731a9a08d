#pragma once

#include "api/auth/admission.hpp"
#include "api/auth/authenticator.hpp"
#include "api/http/router.hpp"
#include "storage/audit.hpp"

// The routes that administer access. What they are given must outlive the router.

namespace tutti {
class Manager;
}

namespace tutti::api {

void add_audit_routes(http::Router& router, Audit& audit);
void add_maintenance_routes(http::Router& router, Manager& manager, MaintenanceGate& gate);
void add_session_routes(http::Router& router, Accounts& accounts, Authenticator& authenticator);
void add_tenant_routes(http::Router& router, Accounts& accounts);
void add_user_routes(http::Router& router, Accounts& accounts, Throttle& throttle);

}  // namespace tutti::api
