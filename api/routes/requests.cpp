#include "api/routes/requests.hpp"

#include <fmt/format.h>

#include "api/routes/common_fields.hpp"

namespace tutti::api {

CreateRequest read_creation(const http::Fields& body, std::string id) {
  return {.id = std::move(id),
          .inputs = body.map("inputs"),
          .display_name = body.text("display_name"),
          .labels = body.list("labels"),
          .runtime_only_evaluation = body.flag("runtime_only_evaluation"),
          .site_name = body.text("site_name").value_or("")};
}

StartRequest read_start(const http::Fields& body, const ExecutionSettings& defaults) {
  const bool force = body.flag("force");
  StartRequest request{.workflow = body.required_text("workflow_id"),
                       .parameters = body.map("parameters"),
                       .allow_custom_parameters = body.flag("allow_custom_parameters"),
                       .dry_run = body.flag("dry_run"),
                       .ignore_availability = body.flag("ignore_availability") || force};
  request.run.settings = read_settings(body, defaults);
  request.run.ignore_dependents = body.flag("ignore_dependents") || force;
  if (body.flag("queue")) request.run.when_busy = WhenBusy::queue;
  if (force) request.run.when_busy = WhenBusy::run_alongside;
  return request;
}

UpdateRequest read_update(const http::Fields& body, const ExecutionSettings& defaults) {
  if (body.text("workflow_id").value_or("update") != "update") {
    throw invalid("'workflow_id': only the built-in workflow 'update' can carry out an update");
  }
  UpdateRequest request{.inputs = body.map("inputs"),
                        .runtime_only_evaluation = body.boolean("runtime_only_evaluation"),
                        .parameters = {{"reinstall_list", body.strings("reinstall_list")}}};
  if (body["blueprint_id"].truthy()) request.blueprint_id = body.text("blueprint_id");
  for (const char* name : {"skip_install", "skip_uninstall", "skip_reinstall", "skip_drift_check",
                           "skip_heal", "force_reinstall", "install_first", "ignore_failure"}) {
    request.parameters.set(name, body.flag(name));
  }
  request.run.settings = read_settings(body, defaults);
  request.run.ignore_dependents = body.flag("ignore_dependents") || body.flag("force");
  return request;
}

Action read_action(const http::Fields& body) {
  static const OrderedMap<Action> actions{{"cancel", {CancelMode::cancel}},
                                          {"force-cancel", {CancelMode::force}},
                                          {"kill", {CancelMode::kill}},
                                          {"resume", {}},
                                          {"force-resume", {.force = true}}};
  const std::string name = body.required_text("action");
  if (const Action* action = actions.find(name)) return *action;
  throw invalid(fmt::format(
      "'action' must be cancel, force-cancel, kill, resume or force-resume, not '{}'", name));
}

}  // namespace tutti::api
