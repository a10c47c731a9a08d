#include "api/routes/status_fields.hpp"

#include <utility>

#include "api/routes/common_fields.hpp"

namespace tutti::api {

Map show_progress(const ExecutionProgress& execution) {
  return {{"id", execution.id},
          {"workflow_id", execution.workflow},
          {"status", execution.status},
          {"error", execution.error},
          {"started_at", show_time(execution.started_at)},
          {"ended_at", show_time(execution.ended_at)},
          {"total_operations", execution.total_operations},
          {"finished_operations", execution.finished_operations}};
}

Map show_status(const DeploymentStatus& deployment) {
  Map states;
  std::int64_t total = 0;
  for (const auto& [state, count] : deployment.instances) {
    states.set(state, count);
    total += count;
  }
  Map fields{{"id", deployment.id},
             {"display_name", deployment.display_name},
             {"blueprint_id", deployment.blueprint_id},
             {"tenant_name", deployment.tenant},
             {"deployment_status", deployment.status},
             {"installation_status", deployment.installation_status}};
  fields.set("instances", Map{{"total", total}, {"states", std::move(states)}});
  fields.set("execution", show_progress(deployment.latest));
  return fields;
}

}  // namespace tutti::api
