// What dashboards and monitoring systems ask.

#include "api/http/errors.hpp"
#include "api/openapi/document.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {

void add_monitoring_routes(http::Router& router, Manager& /*manager*/) {
  router.add("GET", "/openapi.json", [](const http::Call& call) {
    return http::json_response(openapi_document(*call.router));
  });
}

}  // namespace tutti::api
