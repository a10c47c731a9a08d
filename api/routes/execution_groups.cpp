#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/requests.hpp"
#include "api/routes/routes.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Fields;

/// What `cfy deployments groups update-deployments` starts. Its parameters are an update's body.
constexpr std::string_view update_workflow = "csys_update_deployment";

struct ShowGroup {
  const ExecutionGroups& groups;
  Reach reach;
  bool with_executions = true;

  Map operator()(const ExecutionGroupRecord& group, const http::Selection& selection) const {
    const bool wanted =
        with_executions ? selection.wants({"execution_ids"}) : selection.names({"execution_ids"});
    return with_ownership(
        {{"id", group.id},
         {"deployment_group_id", group.deployment_group_id},
         {"workflow_id", group.workflow},
         {"concurrency", group.concurrency},
         {"status", or_null(group.status)},
         {"success_group_id", or_null(group.success_group_id)},
         {"failure_group_id", or_null(group.failure_group_id)},
         {"execution_ids", wanted ? Value{groups.execution_ids(reach, group.key)} : Value{}}},
        group.ownership);
  }
};

http::Response show(const ExecutionGroups& groups, const Call& call, const std::string& id) {
  const Reach reach = call.caller.reach();
  return http::item_response(call, groups.get(reach, id), ShowGroup{groups, reach});
}

/// A change to a group reaches all of its executions.
ExecutionGroupRecord group_to_change(const ExecutionGroups& groups, const Call& call) {
  const Reach reach = call.caller.reach();
  ExecutionGroupRecord group = groups.get(reach, call.id);
  if (groups.execution_ids(reach, group.key) != groups.execution_ids(reach.tenant, group.key)) {
    throw Error{Error::Kind::forbidden,
                fmt::format("execution group {} has another user's private execution", call.id)};
  }
  return group;
}

http::Response start(Manager& manager, const Call& call) {
  const Fields body = call.body();
  const ExecutionSettings& defaults = manager.executions.default_settings();
  Map of_each = body.all();
  of_each.erase("concurrency");  // here the word counts executions
  StartRequest request = read_start(Fields{std::move(of_each)}, defaults);
  request.run.when_busy = WhenBusy::queue;
  const Map common = body.map("default_parameters");
  const Fields overrides{request.parameters};

  const auto prepare = [&](const std::string& deployment) {
    request.deployment_id = deployment;
    request.parameters = common;
    for (const auto& [name, value] : overrides.map(deployment)) request.parameters.set(name, value);
    if (request.workflow != update_workflow)
      return manager.executions.prepare(call.caller, request);

    const Fields parameters{request.parameters};
    if (request.dry_run || parameters.flag("preview")) {
      throw invalid("a group's update has no 'preview' or 'dry_run'; ask that of one deployment");
    }
    UpdateRequest update = read_update(parameters, request.run.settings);
    update.deployment_id = deployment;
    update.run.when_busy = WhenBusy::queue;
    return manager.updates.prepare(call.caller, update);
  };
  const ExecutionGroupRecord group{.workflow = request.workflow,
                                   .concurrency = body.integer("concurrency", 0).value_or(5),
                                   .alongside = body.flag("force")};
  const std::string id =
      manager.groups.start(call.caller, body.required_text("deployment_group_id"), group, prepare);
  return show(manager.store.execution_groups, call, id);
}

http::Response edit(Manager& manager, const Call& call) {
  const Fields body = call.body();
  const Reach reach = call.caller.reach();
  ExecutionGroupRecord group = group_to_change(manager.store.execution_groups, call);
  require_a_change(body, {"concurrency", "success_group_id", "failure_group_id"});
  group.concurrency = body.integer("concurrency", 0).value_or(group.concurrency);
  const auto read_target = [&](const char* name, std::optional<Key>& target) {
    if (const auto id = body.text(name))
      target = manager.store.deployment_groups.get(reach, *id).key;
  };
  read_target("success_group_id", group.success_group);
  read_target("failure_group_id", group.failure_group);
  manager.groups.save(group);
  return show(manager.store.execution_groups, call, call.id);
}

}  // namespace

void add_execution_group_routes(http::Router& router, Manager& manager) {
  const ExecutionGroups& groups = manager.store.execution_groups;
  router.add("GET", "/execution-groups", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    const Reach reach = call.caller.reach();
    return http::list_response(call, query, groups.list(reach, query),
                               ShowGroup{groups, reach, call.options().flag("_get_data")});
  });
  router.add("POST", "/execution-groups", [&](const Call& call) { return start(manager, call); });
  router.add("GET", "/execution-groups/{id}",
             [&](const Call& call) { return show(groups, call, call.id); });
  router.add("PATCH", "/execution-groups/{id}",
             at_once(manager.store, [&](const Call& call) { return edit(manager, call); }));
  router.add("POST", "/execution-groups/{id}", [&](const Call& call) {
    const Key group = group_to_change(groups, call).key;
    const Action action = read_action(call.body());
    if (action.cancel) {
      manager.groups.cancel(group, *action.cancel);
    } else {
      manager.groups.resume(group, action.force);
    }
    return show(groups, call, call.id);
  });
}

}  // namespace tutti::api
