#include "api/api.hpp"

#include <utility>

#include "api/auth/authenticator.hpp"
#include "api/http/errors.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {
namespace {

http::Router make_router(Manager& manager) {
  http::Router router{"/api/v3.1"};
  for (const auto add_routes :
       {add_execution_routes, add_event_routes, add_operation_routes, add_deployment_routes,
        add_node_instance_routes, add_node_routes, add_blueprint_routes,
        add_deployment_update_routes, add_secret_routes, add_token_routes, add_manager_routes,
        add_monitoring_routes}) {
    add_routes(router, manager);
  }
  return router;
}

}  // namespace

http::Handler make_handler(Manager& manager, Identify identify) {
  return [router = make_router(manager),
          identify = std::move(identify)](const http::Request& request) {
    return http::guarded([&] {
      const std::string path = request.target.substr(0, request.target.find('?'));
      const bool only_reads = request.method == "GET" || request.method == "HEAD";
      if (only_reads && (path == "/healthz" || path == "/api/v3.1/ok"))
        return http::json_response("OK");
      const Caller caller = identify(request.headers);
      // Clients ask for the version before they know which API there is.
      if (path == "/api/version")
        return router.route({request.method, "/api/v3.1/version"}, caller);
      return router.route(request, caller);
    });
  };
}

http::Handler trusted_handler(Manager& manager) {
  return make_handler(manager, [&manager](const http::Headers& headers) {
    return Caller{.tenant = tenant_of(manager.store.accounts, headers)};
  });
}

}  // namespace tutti::api
