#include "workflows/composition/attempt.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/functions/call.hpp"
#include "workflows/composition/secret_references.hpp"
#include "workflows/manager/health.hpp"

namespace tutti::composition {

using namespace std::chrono_literals;

Attempt::Attempt(Manager& own_manager, OperationContext& own_context)
    : manager{own_manager},
      context{own_context},
      instance{context.instance()},
      caller{Caller::acting_as(manager.store.accounts, context.execution().created_by,
                               context.execution().tenant)},
      execution{manager.store.executions.get(caller.tenant, context.execution().id)} {
  const Value client = setting("client");
  const bool is_here = contains(Strings{"", "localhost", "127.0.0.1"}, text_or(client["host"]));
  if (!is_here || text_or(client["tenant"], caller.tenant) != caller.tenant) {
    throw invalid("'client' names another manager or tenant, which is not supported");
  }
}

Value Attempt::setting(std::string_view name) const {
  if (const Value& input = context.inputs().get(name); input.truthy()) return input;
  if (const Value& set = instance.runtime_properties().get(name); set.truthy()) return set;
  return instance.properties().get(name);
}

std::optional<DeploymentRecord> Attempt::recorded_deployment() const {
  return manager.store.deployments.find(
      caller.reach(), text_or(instance.runtime_properties().get("deployment")["id"]));
}

void Attempt::record_deployment(const std::string& id) {
  instance.change_runtime_property({"deployment", "id"}, id);
  context.checkpoint();
}

void Attempt::forget_deployment() {
  instance.change_runtime_property({"deployment"}, std::nullopt);
  instance.change_runtime_property({"capabilities"}, std::nullopt);
}

void Attempt::use(const std::string& reason, const std::string& provider) {
  if (provider == execution.deployment_id) {
    throw invalid(fmt::format("deployment '{}' cannot use itself", provider));
  }
  manager.store.deployments.set_uses(execution.deployment.value(), reason + instance.id(),
                                     provider.empty() ? Strings{} : Strings{provider});
}

std::optional<ExecutionRecord> Attempt::child() const {
  return ChildExecution{manager, context, execution}.find();
}

std::optional<Outcome> Attempt::run_child(const ChildExecution::Starter& start) {
  return ChildExecution{manager, context, execution}.run(start, patience());
}

std::optional<Outcome> Attempt::run_workflow(const std::string& deployment,
                                             const std::string& workflow, const Map& parameters,
                                             bool ignore_dependents) {
  return run_child([&](RunOptions options) {
    options.ignore_dependents = ignore_dependents;
    require_no_calls(parameters, "parameter");
    Map sent = parameters;
    // These become an operation's inputs, and are evaluated; a workflow takes the others as text.
    if (Value* inputs = sent.find("operation_kwargs")) *inputs = refer_to_secrets(*this, *inputs);
    const AuditScope entry = audit("create", "executions", options.id);
    return manager.executions.start(caller, {.deployment_id = deployment,
                                             .workflow = workflow,
                                             .parameters = sent,
                                             .allow_custom_parameters = true,
                                             .ignore_availability = true,
                                             .run = options});
  });
}

AuditScope Attempt::audit(std::string operation, std::string resource, std::string subject) const {
  return AuditScope{{.user = caller.user,
                     .tenant = caller.tenant,
                     .resource = std::move(resource),
                     .subject = std::move(subject),
                     .operation = std::move(operation),
                     .request = fmt::format("{} of {} in '{}'", context.operation().name,
                                            instance.id(), execution.deployment_id),
                     .execution_id = execution.id}};
}

Duration Attempt::patience() const {
  // A relationship's `timeout` is for the other deployment to become idle, and we queue instead.
  const Value& timeout = context.inputs().get("timeout");
  const bool applies = timeout.is_number() && context.source() == nullptr;
  return applies ? from_seconds(timeout.as_number()) : Duration{30min};
}

void Attempt::copy_capabilities(const DeploymentRecord& deployment) {
  instance.change_runtime_property({"capabilities"}, manager.deployments.capabilities(deployment));
}

Strings Attempt::changed_capabilities(const DeploymentRecord& deployment) const {
  const Map actual = manager.deployments.capabilities(deployment);
  const Map copied = map_or_empty(instance.runtime_properties().get("capabilities"));
  Strings changed;
  for (const auto& [name, value] : actual) {
    if (value != copied.get(name)) changed.push_back(name);
  }
  for (const auto& [name, value] : copied) {
    if (!actual.contains(name)) changed.push_back(name);
  }
  return changed;
}

void Attempt::require_healthy(const DeploymentRecord& deployment) const {
  if (deployment.installation_status != "active") {
    throw invalid(fmt::format("deployment '{}' is not installed", deployment.id));
  }
  const Health health = health_of(manager.store.deployments.topology(deployment.key));
  if (health.unavailable > 0) {
    throw invalid(fmt::format("{} of deployment '{}' failed the last status check",
                              count_of(health.unavailable, "instance"), deployment.id));
  }
}

void require_no_calls(const Map& values, std::string_view noun) {
  for (const auto& entry : values) {
    for_each_call(entry.second, [&](const Call& call) {
      throw invalid(fmt::format(
          "{} '{}' holds data that looks like a call of {}, which the other deployment would run",
          noun, entry.first, call.name));
    });
  }
}

std::string text_or(const Value& value, const std::string& fallback) {
  return value.truthy() ? python_str(value) : fallback;
}

Map map_or_empty(const Value& value) {
  return value.truthy() ? value.as_map() : Map{};
}

List list_or_empty(const Value& value) {
  return value.truthy() ? value.as_list() : List{};
}

}  // namespace tutti::composition
