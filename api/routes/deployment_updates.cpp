#include <algorithm>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/requests.hpp"
#include "api/routes/routes.hpp"
#include "core/text.hpp"

// An update is an execution of the workflow `update`. Its id is "DEPLOYMENT-EXECUTION".

namespace tutti::api {
namespace {

using http::Call;

/// cfy needs each `entity_id` as a list of its parts.
List show_steps(List steps) {
  for (Value& step : steps) {
    const std::string path = step["entity_id"].as_string();
    step.as_map().set("entity_id", split(path, ":"));
    step.as_map().set("entity_path", path);
  }
  return steps;
}

Map entities_by_type(const List& steps) {
  Map ids;
  for (const Value& step : steps) {
    Value& of_type = ids[step["entity_type"].as_string()];
    if (of_type.is_null()) of_type = List{};
    of_type.as_list().push_back(step["entity_id"]);
  }
  return ids;
}

Map show_report(const UpdateReport& report) {
  return {{"old_blueprint_id", report.old_blueprint_id},
          {"new_blueprint_id", report.new_blueprint_id},
          {"old_inputs", report.old_inputs},
          {"new_inputs", report.new_inputs},
          {"steps", show_steps(report.changes.steps)},
          {"recursive_dependencies", List{}},
          {"modified_entity_ids", entities_by_type(report.changes.steps)},
          {"deployment_plan", nullptr},
          {"deployment_update_nodes", nullptr},
          {"deployment_update_node_instances", nullptr},
          {"schedules_to_create", report.new_schedules},
          {"schedules_to_delete", report.dropped_schedules},
          {"labels_to_create", report.new_labels}};
}

std::string_view state_of(ExecutionStatus status) {
  if (status == ExecutionStatus::terminated) return "successful";
  return has_ended(status) ? "failed" : "executing_workflow";
}

struct ShowUpdate {
  const UpdateService& updates;

  Map operator()(const ExecutionRecord& update, const http::Selection& selection) const {
    const bool wants_report = selection.wants(
        {"old_blueprint_id", "new_blueprint_id", "old_inputs", "new_inputs", "steps",
         "modified_entity_ids", "schedules_to_create", "schedules_to_delete", "labels_to_create"});
    Map fields = show_report(wants_report ? updates.report(update) : UpdateReport{});
    fields.set("id", update.deployment_id + "-" + update.id);
    fields.set("deployment_id", update.deployment_id);
    fields.set("execution_id", update.id);
    fields.set("state", state_of(update.status));
    return with_ownership(std::move(fields), update.ownership);
  }
};

http::Response initiate(Manager& manager, const Call& call) {
  const http::Fields body = call.body();
  UpdateRequest request = read_update(body, manager.executions.default_settings());
  request.deployment_id = call.id;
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

/// In the terms of the list of executions.
ListQuery update_query(const Call& call) {
  static const OrderedMap<std::string> fields{{"id", "_update_id"},
                                              {"execution_id", "id"},
                                              {"state", "_update_state"},
                                              {"old_blueprint_id", "blueprint_id"}};
  const auto translated = [](const std::string& name) {
    return fields.contains(name) ? fields.get(name) : name;
  };
  ListQuery query = http::list_query(call);
  for (auto& [name, values] : std::exchange(query.filters, {})) {
    query.filters.set(translated(name), std::move(values));
  }
  for (ListQuery::Order& order : query.sort) order.field = translated(order.field);
  query.filters.set("workflow_id", {"update"});
  if (const std::string part = std::exchange(query.search, {}); !part.empty()) {
    query.rules.push_back({.key = "_update_id",
                           .test = FilterRule::Operator::contains_in_any_case,
                           .values = {part}});
  }
  return query;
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
    const ListQuery query = update_query(call);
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
