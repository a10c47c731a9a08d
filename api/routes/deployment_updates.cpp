#include <algorithm>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"

// An update is an execution of the workflow `update`. Its id is "DEPLOYMENT-EXECUTION".

namespace tutti::api {
namespace {

using http::Call;

Map show_report(const UpdateReport& report) {
  return {{"old_blueprint_id", report.old_blueprint_id},
          {"new_blueprint_id", report.new_blueprint_id},
          {"old_inputs", report.old_inputs},
          {"new_inputs", report.new_inputs},
          {"steps", report.changes.steps},
          {"recursive_dependencies", List{}},
          {"schedules_to_create", List{}},
          {"schedules_to_delete", List{}},
          {"labels_to_create", List{}}};
}

std::string_view state_of(ExecutionStatus status) {
  if (status == ExecutionStatus::terminated) return "successful";
  return has_ended(status) ? "failed" : "executing_workflow";
}

struct ShowUpdate {
  const UpdateService& updates;

  Map operator()(const ExecutionRecord& update, const http::Selection& selection) const {
    const bool wants_report = selection.wants(
        {"old_blueprint_id", "new_blueprint_id", "old_inputs", "new_inputs", "steps"});
    Map fields = show_report(wants_report ? updates.report(update) : UpdateReport{});
    fields.set("id", update.deployment_id + "-" + update.id);
    fields.set("deployment_id", update.deployment_id);
    fields.set("execution_id", update.id);
    fields.set("state", state_of(update.status));
    return with_ownership(std::move(fields), update.ownership);
  }
};

UpdateRequest read_request(const Manager& manager, const Call& call, const http::Fields& body) {
  if (body.text("workflow_id").value_or("update") != "update") {
    throw invalid("'workflow_id': only the built-in workflow 'update' can carry out an update");
  }
  UpdateRequest request{.deployment_id = call.id,
                        .inputs = body.map("inputs"),
                        .runtime_only_evaluation = body.boolean("runtime_only_evaluation"),
                        .parameters = {{"reinstall_list", body.strings("reinstall_list")}}};
  if (body["blueprint_id"].truthy()) request.blueprint_id = body.text("blueprint_id");
  for (const char* name : {"skip_install", "skip_uninstall", "skip_reinstall", "skip_drift_check",
                           "skip_heal", "force_reinstall", "install_first", "ignore_failure"}) {
    request.parameters.set(name, body.flag(name));
  }
  request.run.settings = read_settings(body, manager.executions.default_settings());
  request.run.ignore_dependents = body.flag("ignore_dependents") || body.flag("force");
  return request;
}

http::Response initiate(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  const UpdateRequest request = read_request(manager, call, body);
  if (!body.flag("preview")) {
    return http::item_response(call, manager.updates.start(call.caller, request),
                               ShowUpdate{manager.updates});
  }
  UpdateReport report = manager.updates.preview(call.caller, request);
  Map fields = with_ownership(show_report(report), call.caller.ownership());
  fields.set("id", nullptr);
  fields.set("deployment_id", call.id);
  fields.set("execution_id", nullptr);
  fields.set("state", "preview");
  fields.set("instances", std::move(report.changes.instances));
  fields.set("operations", std::move(report.changes.operations));
  return http::json_response(std::move(fields));
}

ExecutionRecord named_update(const Store& store, const Call& call) {
  constexpr std::size_t uuid_size = 36;
  const std::string execution_id =
      call.id.substr(call.id.size() - std::min(call.id.size(), uuid_size));
  const auto update = store.executions.find(call.caller.reach(), execution_id);
  if (!update || update->workflow != "update" ||
      call.id != update->deployment_id + "-" + update->id) {
    throw not_found("deployment update", call.id);
  }
  return *update;
}

}  // namespace

void add_deployment_update_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/deployment-updates", [&](const Call& call) {
    ListQuery query = http::list_query(call);
    query.filters.set("workflow_id", {"update"});
    if (query.filters.contains("id")) throw invalid("filter by 'execution_id', not by 'id'");
    query.filters.set("id", query.filters.get("execution_id"));
    query.filters.erase("execution_id");
    return http::list_response(call, query,
                               manager.store.executions.list(call.caller.reach(), query),
                               ShowUpdate{manager.updates});
  });
  router.add("GET", "/deployment-updates/{id}", [&](const Call& call) {
    return http::item_response(call, named_update(manager.store, call),
                               ShowUpdate{manager.updates});
  });
  router.add("POST", "/deployment-updates/{id}/update/initiate",
             [&](const Call& call) { return initiate(manager, call); });
}

}  // namespace tutti::api
