#include "workflows/composition/attempt.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "workflows/manager/health.hpp"

namespace tutti::composition {

using namespace std::chrono_literals;

Attempt::Attempt(Manager& own_manager, OperationContext& own_context)
    : manager{own_manager},
      context{own_context},
      instance{context.instance()},
      caller{context.execution().created_by, context.execution().tenant},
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
      caller.tenant, text_or(instance.runtime_properties().get("deployment")["id"]));
}

void Attempt::record_deployment(const std::string& id) {
  instance.change_runtime_property({"deployment", "id"}, id);
  context.checkpoint();
}

void Attempt::use(const std::string& reason, const std::string& provider) {
  if (provider == execution.deployment_id) {
    throw invalid(fmt::format("deployment '{}' cannot use itself", provider));
  }
  manager.store.deployments.set_uses(execution.deployment.value(), reason + instance.id(),
                                     provider.empty() ? Strings{} : Strings{provider});
}

std::string Attempt::child_id() const {
  const std::string hex = sha256_hex(execution.id + context.operation().idempotency_key);
  return fmt::format("{}-{}-8{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

std::optional<ExecutionRecord> Attempt::child() const {
  return manager.store.executions.find(caller.tenant, child_id());
}

std::optional<Outcome> Attempt::run_child(const Starter& start) {
  std::optional<ExecutionRecord> record = child();
  if (!record) {
    record = start({.settings = execution.settings,
                    .when_busy = WhenBusy::queue,
                    .id = child_id(),
                    .parent = execution.key});
    context.log(LogLevel::info, fmt::format("started '{}' of deployment '{}', as execution {}",
                                            record->workflow, record->deployment_id, record->id));
  }
  if (record->status == ExecutionStatus::terminated) return std::nullopt;
  const std::string subject =
      fmt::format("workflow '{}' of deployment '{}'", record->workflow, record->deployment_id);
  if (!has_ended(record->status)) {
    manager.dispatcher.attend(record->key);  // a command runs only what it is told to
  } else if (record->ended_at <= execution.resumed_at) {
    manager.executions.resume(record->key, false, execution.settings);
  } else if (record->status == ExecutionStatus::cancelled) {
    return Outcome::fatal(subject + " was cancelled");
  } else {
    return Outcome::fatal(fmt::format("{} failed: {}", subject, record->error));
  }
  // A short run is seen to end at once, and a long one is not looked at often.
  const Duration waited = current_time() - record->ownership.created_at;
  return Outcome::pending(subject, std::clamp<Duration>(waited / 8, 20ms, 2s), patience());
}

std::optional<Outcome> Attempt::run_workflow(const std::string& deployment,
                                             const std::string& workflow, const Map& parameters) {
  return run_child([&](const RunOptions& options) {
    return manager.executions.start(caller, {.deployment_id = deployment,
                                             .workflow = workflow,
                                             .parameters = parameters,
                                             .allow_custom_parameters = true,
                                             .ignore_availability = true,
                                             .run = options});
  });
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
