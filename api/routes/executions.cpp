#include <algorithm>

#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/requests.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/schedules.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show(const ExecutionRecord& execution, const http::Selection& /*selection*/) {
  return show_execution(execution);
}

http::Response start(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  if (body["scheduled_time"].truthy()) return schedule_execution(manager, call, body);
  StartRequest request = read_start(body, manager.executions.default_settings());
  request.deployment_id = body.required_text("deployment_id");
  return http::item_response(call, manager.executions.start(call.caller, request), show, 201);
}

http::Response get(Manager& manager, const Call& call) {
  constexpr Duration longest_wait = std::chrono::seconds{60};
  const std::optional<Duration> patience = call.options().seconds("_wait");
  ExecutionRecord execution = manager.store.executions.get(call.caller.reach(), call.id);
  if (patience && !has_ended(execution.status)) {
    execution = manager.dispatcher.wait_for_end(execution.key, std::min(*patience, longest_wait));
  }
  return http::item_response(call, execution, show);
}

http::Response act(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  const ExecutionRecord execution = manager.store.executions.get(call.caller.reach(), call.id);
  const Action action = read_action(body);
  if (action.cancel) {
    manager.executions.cancel(execution.key, *action.cancel);
  } else {
    manager.executions.resume(execution.key, action.force, read_settings(body, execution.settings));
  }
  return http::item_response(call, manager.store.executions.get(execution.key), show);
}

Strings tenants_to_clean(const Store& store, const Call& call) {
  if (!call.options().flag("_all_tenants")) return {call.caller.tenant};
  if (call.caller.role == Role::sys_admin) return store.accounts.tenant_names();
  throw Error{Error::Kind::forbidden, "only a sys_admin may delete the executions of all tenants"};
}

http::Response remove(Store& store, const Call& call) {
  const http::Fields body = call.body();
  const std::optional<std::int64_t> keep_last = body.integer("keep_last", 1);
  const std::optional<Time> before = body.time("to_datetime");
  if (keep_last && before) throw invalid("send 'keep_last' or 'to_datetime', not both");

  const ListQuery asked = http::list_query(call);
  ListQuery query = asked;
  query.sort = {{"created_at", true}};
  query.offset = keep_last.value_or(0);
  query.size.reset();
  if (before) query.ranges.push_back({"created_at", "", format_time(*before)});
  std::int64_t count = 0;
  Caller caller = call.caller;
  for (const std::string& tenant : tenants_to_clean(store, call)) {
    caller.tenant = tenant;
    count += store.executions.remove(caller.reach(), query);
  }
  return http::list_response(List{Map{{"count", count}}}, 1, asked);
}

}  // namespace

void add_execution_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/executions", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query,
                               manager.store.executions.list(call.caller.reach(), query), show);
  });
  router.add("POST", "/executions", [&](const Call& call) { return start(manager, call); });
  router.add("DELETE", "/executions",
             [&](const Call& call) { return remove(manager.store, call); });
  router.add("GET", "/executions/{id}", [&](const Call& call) { return get(manager, call); });
  router.add("POST", "/executions/{id}", [&](const Call& call) { return act(manager, call); });
}

}  // namespace tutti::api
