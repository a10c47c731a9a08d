#include "api/api.hpp"

#include <memory>
#include <utility>

#include "api/auth/auditing.hpp"
#include "api/http/errors.hpp"
#include "api/routes/absent.hpp"
#include "api/routes/access_routes.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {

Api::Api(Manager& manager, Access access)
    : store_{manager.store},
      access_{access},
      authenticator_{store_.accounts},
      maintenance_{store_.maintenance} {
  for (const auto add_routes : {add_execution_routes,       add_event_routes,
                                add_operation_routes,       add_deployment_routes,
                                add_node_instance_routes,   add_node_routes,
                                add_blueprint_routes,       add_deployment_update_routes,
                                add_secret_routes,          add_token_routes,
                                add_manager_routes,         add_deployment_group_routes,
                                add_execution_group_routes, add_schedule_routes,
                                add_filter_routes,          add_site_routes,
                                add_plugin_routes,          add_summary_routes,
                                add_workflow_routes,        add_evaluation_routes,
                                add_config_routes,          add_monitoring_routes,
                                add_stream_routes,          add_webhook_routes}) {
    add_routes(router_, manager);
  }
  add_search_routes(router_);
  add_audit_routes(router_, store_.audit);
  add_maintenance_routes(router_, manager, maintenance_);
  add_session_routes(router_, store_.accounts, authenticator_);
  add_tenant_routes(router_, store_.accounts);
  add_user_routes(router_, store_.accounts, authenticator_.throttle());
}

http::Response Api::handle(const http::Request& request) {
  http::Response response = http::guarded([&] { return answer(request); });
  // A page's script has a login form of its own, and the browser must not put up another.
  if (response.status == 401 && request.headers.contains("x-requested-with")) {
    response.headers.erase("www-authenticate");
  }
  return response;
}

void Api::admit(const http::Request& head) {
  const http::Router::Match match = router_.match(head);
  if (match.route != nullptr && is_public(*match.route)) {
    constexpr std::int64_t largest_from_strangers = 16 << 10;
    const http::Fields size{Map{{"Content-Length", head.headers.get("content-length")}}};
    static_cast<void>(size.integer("Content-Length", 0, largest_from_strangers));
  }
  static_cast<void>(caller_of(head, match));
}

http::Response Api::answer(const http::Request& request) {
  const std::string_view path =
      std::string_view{request.target}.substr(0, request.target.find('?'));
  const bool is_get = request.method == "GET" || request.method == "HEAD";
  if (is_get && (path == "/healthz" || path == "/api/v3.1/ok")) return http::json_response("OK");

  // Clients ask for the version before they know which API there is.
  http::Router::Match match = path == "/api/version"
                                  ? router_.match({request.method, "/api/v3.1/version"})
                                  : router_.match(request);
  const Caller caller = caller_of(request, match);
  if (match.route == nullptr && path.starts_with(router_.prefix())) {
    auto explanation = explain_absence(request.method, path.substr(router_.prefix().size()));
    if (explanation) return std::move(*explanation);
  }
  if (caller.only_reads) return router_.run(std::move(match), request, caller);
  return run_audited(store_.audit, router_, std::move(match), request, caller);
}

Caller Api::caller_of(const http::Request& request, const http::Router::Match& match) {
  const http::Router::Route* route = match.route;
  if (route != nullptr && is_public(*route)) return {"", "", Role::none, route->method == "GET"};

  // Any user may learn that there is no such route.
  const Permission permission =
      route != nullptr ? permission_for(*route) : Permission{"", true, Role::none};
  const std::shared_ptr<const Login> login =
      access_ == Access::credentials
          ? authenticator_.identify(request)
          : std::make_shared<Login>(
                Login{{.name = first_user, .is_sys_admin = true}, store_.accounts.tenant_names()});
  Caller caller = authorize(*login, permission, request, match.query);
  if (route != nullptr && !caller.ignores_maintenance) maintenance_.admit(*route, permission);
  return caller;
}

http::Handler trusted_handler(Manager& manager) {
  return [api = std::make_shared<Api>(manager, Api::Access::trusted)](
             const http::Request& request) { return api->handle(request); };
}

}  // namespace tutti::api
