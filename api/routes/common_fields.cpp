#include "api/routes/common_fields.hpp"

namespace tutti::api {

Value or_null(const std::string& text) {
  return text.empty() ? Value{} : Value{text};
}

Value show_time(const std::optional<Time>& time) {
  return time ? Value{format_time(*time)} : Value{};
}

Value show_labels(const std::vector<Label>& labels) {
  List items;
  for (const Label& label : labels) {
    items.emplace_back(Map{{"key", label.key},
                           {"value", label.value},
                           {"created_at", show_time(label.created_at)},
                           {"created_by", label.created_by}});
  }
  return items;
}

Map with_ownership(Map fields, const Ownership& ownership) {
  fields.set("visibility", ownership.visibility);
  fields.set("resource_availability", ownership.visibility);
  fields.set("private_resource", ownership.visibility == "private");
  fields.set("tenant_name", ownership.tenant);
  fields.set("created_by", ownership.created_by);
  fields.set("created_at", show_time(ownership.created_at));
  return fields;
}

Map show_arguments(Map parameters) {
  // It is a live login, which vCloud's workflows take.
  if (parameters.get("session_token").truthy()) parameters.set("session_token", "***");
  return parameters;
}

Map show_event(const EventRecord& record) {
  const Event& event = record.event;
  const bool is_log = event.type.empty();
  const Value time = show_time(event.at);
  return {{"type", is_log ? "cloudify_log" : "cloudify_event"},
          {"event_type", or_null(event.type)},
          {"level", or_null(event.level)},
          {"logger", is_log ? Value{"ctx"} : Value{}},
          {"message", event.message},
          {"timestamp", time},
          {"reported_timestamp", time},
          {"blueprint_id", or_null(record.blueprint_id)},
          {"deployment_id", or_null(record.deployment_id)},
          {"deployment_display_name", or_null(record.deployment_display_name)},
          {"execution_id", record.execution_id},
          {"execution_group_id", or_null(record.execution_group_id)},
          {"workflow_id", record.workflow},
          {"node_name", or_null(event.subject.node)},
          {"node_instance_id", or_null(event.subject.instance)},
          {"source_id", or_null(event.subject.source)},
          {"target_id", or_null(event.subject.target)},
          {"operation", or_null(event.subject.operation)},
          {"error_causes", nullptr},
          {"manager_name", nullptr},
          {"agent_name", nullptr},
          {"sequence", record.sequence},
          {"_storage_id", record.key}};
}

Map show_execution(const ExecutionRecord& execution) {
  const bool succeeded = execution.status == ExecutionStatus::terminated;
  const ExecutionSettings& settings = execution.settings;
  return with_ownership({{"id", execution.id},
                         {"workflow_id", execution.workflow},
                         {"deployment_id", or_null(execution.deployment_id)},
                         {"deployment_display_name", or_null(execution.deployment_display_name)},
                         {"blueprint_id", or_null(execution.blueprint_id)},
                         {"status", to_string(execution.status)},
                         {"status_display", succeeded ? "completed" : to_string(execution.status)},
                         {"error", execution.error},
                         {"parameters", show_arguments(execution.parameters)},
                         {"started_at", show_time(execution.started_at)},
                         {"ended_at", show_time(execution.ended_at)},
                         {"scheduled_for", show_time(execution.scheduled_for)},
                         {"execution_group_id", or_null(execution.group_id)},
                         {"is_system_workflow", false},
                         {"is_dry_run", execution.dry_run},
                         {"resume", execution.resumed_at.has_value()},
                         {"allow_custom_parameters", execution.allow_custom_parameters},
                         {"total_operations", execution.total_operations},
                         {"finished_operations", execution.finished_operations},
                         {"task_retries", settings.task_retries},
                         {"task_retry_interval", to_seconds(settings.task_retry_interval)},
                         {"subgraph_retries", settings.subgraph_retries},
                         {"concurrency", settings.concurrency},
                         {"wait_after_fail", to_seconds(settings.wait_after_fail)}},
                        execution.ownership);
}

ExecutionSettings read_settings(const http::Fields& body, ExecutionSettings settings) {
  const auto read_count = [&](std::string_view name, int least, int& count) {
    count = static_cast<int>(body.integer(name, least).value_or(count));
  };
  read_count("task_retries", -1, settings.task_retries);
  read_count("subgraph_retries", -1, settings.subgraph_retries);
  read_count("concurrency", 1, settings.concurrency);
  settings.task_retry_interval =
      body.seconds("task_retry_interval").value_or(settings.task_retry_interval);
  settings.wait_after_fail = body.seconds("wait_after_fail").value_or(settings.wait_after_fail);
  return settings;
}

}  // namespace tutti::api
