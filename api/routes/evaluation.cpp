#include "api/http/errors.hpp"
#include "api/routes/evaluator.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {

void add_evaluation_routes(http::Router& router, Manager& manager) {
  router.add("POST", "/evaluate/functions", [&](const http::Call& call) {
    const http::Fields body = call.body();
    const DeploymentRecord deployment =
        manager.store.deployments.get(call.caller.reach(), body.required_text("deployment_id"));
    if (!body.has("payload")) throw invalid("'payload' is required");
    Value payload = body.map("payload");

    const http::Fields context{body.map("context")};
    const Scope scope{context.text("self").value_or(""), context.text("source").value_or(""),
                      context.text("target").value_or("")};
    Evaluator{manager.store, call, true}.evaluate_in(payload, deployment.key, scope);
    return http::json_response(
        Map{{"deployment_id", deployment.id}, {"payload", std::move(payload)}});
  });
}

}  // namespace tutti::api
