#include "cli/client/executions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/names.hpp"
#include "cli/views/progress.hpp"
#include "cli/workflow/suggest.hpp"

namespace tutti::cli {
namespace {

constexpr const char* deployment_fields =
    "id,blueprint_id,created_at,installation_status,deployment_status,latest_execution,"
    "latest_execution_status,latest_execution_workflow_id,latest_execution_finished_operations,"
    "latest_execution_total_operations";

Span installed(const Value& deployment) {
  return deployment["installation_status"] == "active" ? Span{"yes", Style::green} : Span{"no"};
}

Span workflow_name(const Value& id) {
  return {id == "create_deployment_environment" ? "(create)" : text_of(id)};
}

Span progress(const Value& finished, const Value& total) {
  return {total.truthy() ? as_text(finished) + "/" + as_text(total) : "-"};
}

/// A deployment has its latest execution's status in other words than an execution does.
Span latest_status(const Value& deployment, bool may_run) {
  const Value& status = deployment["latest_execution_status"];
  if (status.is_null()) return {};
  const Value usual = status == "completed"     ? "terminated"
                      : status == "in_progress" ? "started"
                                                : status;
  return execution_status(Map{{"status", usual}}, may_run);
}

Lines overview(const List& deployments, bool may_run) {
  if (deployments.empty()) return {{{"There are no deployments."}}};
  Lines rows;
  for (const Value& deployment : deployments) {
    rows.push_back({{deployment["id"].as_string(), Style::bold},
                    installed(deployment),
                    workflow_name(deployment["latest_execution_workflow_id"]),
                    latest_status(deployment, may_run),
                    progress(deployment["latest_execution_finished_operations"],
                             deployment["latest_execution_total_operations"])});
  }
  return table({"DEPLOYMENT", "INSTALLED", "LAST WORKFLOW", "STATUS", "OPERATIONS"},
               std::move(rows));
}

/// Node to state to number of instances.
Map count_states(Client& client, const std::string& deployment) {
  Map nodes;
  for (const Value& instance : client.list(
           "/node-instances",
           {{"deployment_id", deployment}, {"_include", "node_id,state"}, {"_sort", "node_id"}})) {
    Value& states = nodes[instance["node_id"].as_string()];
    if (states.is_null()) states = Map{};
    Value& count = states.as_map()[instance["state"].as_string()];
    count = count.is_null() ? 1 : count.as_integer() + 1;
  }
  return nodes;
}

Lines node_table(const Map& nodes) {
  Lines rows;
  for (const auto& [node, states] : nodes) {
    Line& row = rows.emplace_back(Line{{node, Style::bold}});
    for (const auto& [state, count] : states.as_map()) {
      row.push_back({as_text(count) + " " + state, instance_state(state).style});
    }
  }
  return table({"NODE", "INSTANCES"}, std::move(rows));
}

Lines execution_table(const List& executions, bool may_run) {
  Lines rows;
  for (const Value& execution : executions) {
    Span name = workflow_name(execution["workflow_id"]);
    if (execution["is_dry_run"].truthy()) name.text += " (dry run)";
    rows.push_back({std::move(name),
                    execution_status(execution, may_run),
                    progress(execution["finished_operations"], execution["total_operations"]),
                    {local_time(execution["created_at"], "%F %R")},
                    {execution["id"].as_string(), Style::dim}});
  }
  return table({"WORKFLOW", "STATUS", "OPERATIONS", "CREATED", "EXECUTION"}, std::move(rows));
}

/// What the current execution is doing, or why it stopped and how to go on.
Lines outlook(Client& client, const Arguments& arguments, bool may_run) {
  const std::optional<Value> execution = current_execution(client, arguments.deployment);
  if (!execution || has_succeeded(*execution)) return {};
  Lines lines{{}};
  if (!has_ended(*execution) && may_run) {
    append(lines, activity_lines(activity_of(client, *execution, 10), current_time()));
    return lines;
  }
  if ((*execution)["status"] == "failed")
    lines.push_back({{text_of((*execution)["error"]), Style::red}});
  lines.push_back({{"To resume: " + suggest(arguments, "resume")}});
  return lines;
}

/// Nothing for a manager on SQLite.
Lines manager_table(Client& client) {
  Lines rows;
  for (const Value& manager : client.list("/managers", {})) {
    if (manager["state"].is_null()) return {};
    rows.push_back(
        {{text_of(manager["hostname"]), Style::bold},
         {text_of(manager["state"]), manager["state"] == "lost" ? Style::red : Style::green},
         {text_of(manager["version"])},
         {as_text(manager["executions"])}});
  }
  Lines lines{{}};
  append(lines, table({"MANAGER", "STATE", "VERSION", "EXECUTIONS"}, std::move(rows)));
  return lines;
}

void show_all(Client& client, const Arguments& arguments) {
  const List deployments = client.list("/deployments", {{"_include", deployment_fields}});
  if (arguments.json) return out().print_json(deployments);
  Lines lines = overview(deployments, client.others_run_workflows());
  append(lines, manager_table(client));
  out().print(lines);
}

void show_one(Client& client, const Arguments& arguments) {
  Value deployment =
      client.get(path_of("deployments", arguments.deployment), {{"_include", deployment_fields}});
  const Map nodes = count_states(client, arguments.deployment);
  const List executions = client.list(
      "/executions",
      {{"deployment_id", arguments.deployment}, {"_sort", "-created_at"}, {"_size", "10"}});
  if (arguments.json) {
    deployment.as_map().set("nodes", nodes);
    deployment.as_map().set("executions", executions);
    return out().print_json(deployment);
  }
  const bool may_run = client.others_run_workflows();
  Lines lines = align({{{"Deployment", Style::dim}, {arguments.deployment, Style::bold}},
                       {{"Blueprint", Style::dim}, {text_of(deployment["blueprint_id"])}},
                       {{"Installed", Style::dim}, installed(deployment)},
                       {}});
  append(lines, node_table(nodes));
  lines.emplace_back();
  append(lines, execution_table(executions, may_run));
  append(lines, outlook(client, arguments, may_run));
  out().print(lines);
}

}  // namespace

int status(const Arguments& arguments) {
  Client client{arguments};
  (arguments.deployment.empty() ? show_all : show_one)(client, arguments);
  return exit_success;
}

}  // namespace tutti::cli
