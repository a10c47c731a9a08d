#include "cli/client/executions.hpp"

namespace tutti::cli {
namespace {

OperationPage operations_in(const char* state, Client& client, const Value& execution,
                            std::size_t limit) {
  const Value page =
      client.get("/operations", {{"execution_id", execution["id"].as_string()},
                                 {"state", state},
                                 {"_include",
                                  "id,name,state,node_id,node_instance_id,source_id,target_id,"
                                  "attempt,max_retries,started_at,retry_at,pending_since,message"},
                                 {"_size", std::to_string(limit)}});
  return {page["items"].as_list(),
          static_cast<std::size_t>(page["metadata"]["pagination"]["total"].as_integer())};
}

}  // namespace

bool has_ended(const Value& execution) {
  const Value& status = execution["status"];
  return status == "terminated" || status == "failed" || status == "cancelled";
}

bool has_succeeded(const Value& execution) {
  return execution["status"] == "terminated";
}

bool is_cancelling(const Value& execution) {
  return execution["status"].as_string().ends_with("cancelling");
}

std::string execution_path(const Value& execution) {
  return path_of("executions", execution["id"].as_string());
}

void require_deployment(Client& client, const std::string& deployment) {
  (void)client.get(path_of("deployments", deployment), {{"_include", "id"}});
}

List unfinished_executions(Client& client, const std::string& deployment) {
  Query query{{"deployment_id", deployment}, {"_sort", "created_at"}};
  for (const char* status :
       {"queued", "pending", "started", "cancelling", "force_cancelling", "kill_cancelling"}) {
    query.emplace_back("status", status);
  }
  return client.list("/executions", std::move(query));
}

std::optional<Value> current_execution(Client& client, const std::string& deployment) {
  List found = unfinished_executions(client, deployment);
  if (found.empty()) {
    found = client.list("/executions", {{"deployment_id", deployment},
                                        {"is_dry_run", "false"},
                                        {"_sort", "-created_at"},
                                        {"_size", "1"}});
  }
  if (found.empty() || found[0]["workflow_id"] == "create_deployment_environment") {
    return std::nullopt;
  }
  return found[0];
}

Value give_up(Client& client, const Value& execution) {
  const std::string path = execution_path(execution);
  Value current = client.post(path, Map{{"action", "kill"}});
  while (!has_ended(current)) current = client.get(path, {{"_wait", "10"}});
  return current;
}

std::int64_t last_event(Client& client, const Value& execution) {
  const List last = client.list("/events", {{"execution_id", execution["id"].as_string()},
                                            {"_sort", "-sequence"},
                                            {"_include", "sequence"},
                                            {"_size", "1"}});
  return last.empty() ? 0 : last[0]["sequence"].as_integer();
}

Activity activity_of(Client& client, const Value& execution, std::size_t limit) {
  return {operations_in("started", client, execution, limit),
          operations_in("rescheduled", client, execution, limit)};
}

}  // namespace tutti::cli
