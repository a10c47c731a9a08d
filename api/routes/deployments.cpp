#include "api/http/errors.hpp"
#include "api/routes/deployment_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/requests.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {
namespace {

using http::Call;

http::Response create(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  CreateRequest request = read_creation(body, call.id);
  request.blueprint_id = body.required_text("blueprint_id");
  request.visibility = body.text("visibility").value_or("");
  return deployment_response(manager, call, manager.deployments.create(call.caller, request), 201);
}

http::Response save(Manager& manager, const Call& call, const DeploymentRecord& deployment) {
  manager.deployments.save_details(call.caller, deployment);
  return deployment_response(manager, call, manager.store.deployments.get(deployment.key));
}

http::Response edit(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  DeploymentRecord deployment = manager.store.deployments.get(call.caller.reach(), call.id);
  for (const char* name : {"blueprint_id", "description", "inputs", "outputs", "capabilities",
                           "workflows", "groups", "scaling_groups", "resource_tags"}) {
    if (!body.has(name)) continue;
    throw conflict(std::string{"'"} + name +
                   "' is already set; change it with a deployment update");
  }
  require_a_change(body, {"display_name", "labels", "visibility", "creator"});
  change_ownership(body, call.caller, manager.store, deployment.ownership);
  replace_labels(body, call.caller, deployment.labels);
  deployment.display_name = body.text("display_name").value_or(deployment.display_name);
  return save(manager, call, deployment);
}

http::Response set_site(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  DeploymentRecord deployment = manager.store.deployments.get(call.caller.reach(), call.id);
  const std::string name = body.text("site_name").value_or("");
  if (name.empty() != body.flag("detach_site")) {
    throw invalid("send either 'site_name' or a 'detach_site' of true");
  }
  deployment.site.reset();
  if (!name.empty()) deployment.site = manager.store.sites.get(call.caller.usable(), name).key;
  return save(manager, call, deployment);
}

}  // namespace

void add_deployment_routes(http::Router& router, Manager& manager) {
  const auto named = [&manager](const Call& call) {
    return manager.store.deployments.get(call.caller.reach(), call.id);
  };
  router.add("GET", "/deployments",
             [&manager](const Call& call) { return deployments_response(manager, call); });
  router.add("GET", "/deployments/{id}", [&manager, named](const Call& call) {
    return deployment_response(manager, call, named(call));
  });
  router.add("GET", "/deployments/{id}/outputs", [&manager, named](const Call& call) {
    return http::json_response(
        Map{{"deployment_id", call.id}, {"outputs", manager.deployments.outputs(named(call))}});
  });
  router.add("GET", "/deployments/{id}/capabilities", [&manager, named](const Call& call) {
    return http::json_response(
        Map{{"deployment_id", call.id},
            {"capabilities", manager.deployments.capabilities(named(call))}});
  });
  router.add("PUT", "/deployments/{id}",
             [&manager](const Call& call) { return create(manager, call); });
  for (const char* path : {"/deployments/{id}", "/deployments/{id}/set-visibility"}) {
    router.add("PATCH", path, at_once(manager.store, [&manager](const Call& call) {
                 return edit(manager, call);
               }));
  }
  router.add(
      "POST", "/deployments/{id}/set-site",
      at_once(manager.store, [&manager](const Call& call) { return set_site(manager, call); }));
  router.add("DELETE", "/deployments/{id}", [&manager, named](const Call& call) {
    const http::Fields options = call.options();
    manager.deployments.remove(named(call), {options.flag("force"), options.flag("recursive")});
    return http::Response{204};
  });
}

}  // namespace tutti::api
