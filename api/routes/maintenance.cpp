#include "api/http/errors.hpp"
#include "api/routes/access_routes.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

using http::Call;

constexpr int not_modified = 304;

Value remaining_executions(const Store& store, const Caller& caller) {
  Reach reach = caller.reach();
  reach.everywhere = caller.role == Role::sys_admin;
  const ListQuery query{
      .filters = {
          {"status", {"pending", "started", "cancelling", "force_cancelling", "kill_cancelling"}}}};
  List items;
  for (const ExecutionRecord& execution : store.executions.list(reach, query).items) {
    items.emplace_back(Map{{"id", execution.id},
                           {"status", to_string(execution.status)},
                           {"deployment_id", execution.deployment_id},
                           {"workflow_id", execution.workflow}});
  }
  return items;
}

http::Response show(const Store& store, const Caller& caller) {
  const std::optional<MaintenanceState> state = store.maintenance.state();
  const bool is_reached = state && state->activated_at;
  const char* status_if_on = is_reached ? "activated" : "activating";
  return http::json_response(
      Map{{"status", state ? status_if_on : "deactivated"},
          {"activated_at", is_reached ? format_time(*state->activated_at) : ""},
          {"activation_requested_at", state ? format_time(state->requested_at) : ""},
          {"requested_by", state ? state->requested_by : ""},
          {"remaining_executions",
           state && !is_reached ? remaining_executions(store, caller) : Value{}}});
}

}  // namespace

void add_maintenance_routes(http::Router& router, Manager& manager, MaintenanceGate& gate) {
  Store& store = manager.store;
  router.add("GET", "/maintenance", [&](const Call& call) { return show(store, call.caller); });
  router.add("POST", "/maintenance/activate", [&](const Call& call) {
    if (store.maintenance.state()) return http::Response{not_modified};
    store.maintenance.activate(call.caller.user);
    gate.look_again();
    return show(store, call.caller);
  });
  router.add("POST", "/maintenance/deactivate", [&](const Call& call) {
    if (!store.maintenance.state()) return http::Response{not_modified};
    for (const Key released : store.maintenance.deactivate()) manager.dispatcher.attend(released);
    return show(store, call.caller);
  });
}

}  // namespace tutti::api
