#include "workflows/composition/child_execution.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/builtin/arguments.hpp"
#include "workflows/manager/family.hpp"

namespace tutti::composition {
namespace {

using namespace std::chrono_literals;

std::string uuid_from(const std::string& text) {
  const std::string hex = sha256_hex(text);
  return fmt::format("{}-{}-8{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

}  // namespace

ChildExecution::ChildExecution(Manager& manager, OperationContext& context,
                               const ExecutionRecord& parent, std::string_view name)
    : manager_{manager},
      context_{context},
      parent_{parent},
      id_{uuid_from(fmt::format("{}{}{}", name, parent.id, context.operation().idempotency_key))} {}

std::optional<ExecutionRecord> ChildExecution::find() const {
  std::optional<ExecutionRecord> last;
  while (auto next = manager_.store.executions.find(parent_.ownership.tenant, id_after(last))) {
    last = std::move(next);
  }
  return last;
}

std::string ChildExecution::id_after(const std::optional<ExecutionRecord>& earlier) const {
  return earlier ? uuid_from(earlier->id) : id_;
}

bool ChildExecution::resume(const ExecutionRecord& stopped) {
  try {
    manager_.executions.resume(stopped.key, false, parent_.settings);
    return true;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    return false;
  }
}

std::optional<Outcome> ChildExecution::run(const Starter& start, std::optional<Duration> patience) {
  std::optional<ExecutionRecord> record = find();
  const bool resumes = record && has_ended(record->status) &&
                       record->status != ExecutionStatus::terminated &&
                       record->ended_at <= parent_.resumed_at;
  if (!record || (resumes && !resume(*record))) {
    record = start({.settings = parent_.settings,
                    .when_busy = WhenBusy::queue,
                    .id = id_after(record),
                    .parent = parent_.key});
    context_.log(LogLevel::info, fmt::format("started '{}' of deployment '{}', as execution {}",
                                             record->workflow, record->deployment_id, record->id));
  }
  if (record->status == ExecutionStatus::terminated) return std::nullopt;
  const std::string subject =
      fmt::format("workflow '{}' of deployment '{}'", record->workflow, record->deployment_id);
  if (resumes || !has_ended(record->status)) {
    manager_.dispatcher.attend(record->key);  // a command runs only what it is told to
  } else if (record->status == ExecutionStatus::cancelled) {
    return Outcome::fatal(subject + " was cancelled");
  } else {
    return Outcome::fatal(fmt::format("{} failed: {}", subject, record->error));
  }
  // A short run is seen to end at once, and a long one is not looked at often.
  const Duration waited = current_time() - record->ownership.created_at;
  return Outcome::pending(subject, std::clamp<Duration>(waited / 8, 20ms, 2s), patience);
}

Map for_child_uninstall(const ExecutionRecord& parent, Map parameters) {
  if (Arguments{parent.parameters}.flag("ignore_failure")) parameters.set("ignore_failure", true);
  return parameters;
}

Outcome uninstall_children(Manager& manager, OperationContext& context) {
  const Caller caller = Caller::acting_as(manager.store.accounts, context.execution().created_by,
                                          context.execution().tenant);
  const ExecutionRecord own = manager.store.executions.get(caller.tenant, context.execution().id);
  const DeploymentRecord head = manager.store.deployments.get(caller.tenant, own.deployment_id);
  const Map parameters = for_child_uninstall(own, {{family_parameter, head.id}});

  std::set<std::string> remaining;
  std::optional<Outcome> waiting;
  Strings failures;
  for (const Family::Departure& child : Family{manager.store, head, head.key}.departures()) {
    if (std::ranges::any_of(child.after, [&](const auto& id) { return remaining.contains(id); })) {
      remaining.insert(child.id);
      continue;
    }
    const auto start = [&](RunOptions options) {
      options.ignore_dependents = true;  // The family's were checked as a whole.
      return manager.executions.start(caller, {.deployment_id = child.id,
                                               .workflow = "uninstall",
                                               .parameters = parameters,
                                               .allow_custom_parameters = true,
                                               .ignore_availability = true,
                                               .run = std::move(options)});
    };
    auto outcome = ChildExecution{manager, context, own, child.id}.run(start, std::nullopt);
    if (!outcome) continue;
    remaining.insert(child.id);
    if (outcome->kind != Outcome::Kind::pending) {
      failures.push_back(std::move(outcome->message));
    } else if (!waiting) {
      waiting = std::move(outcome);
    }
  }
  // As within one deployment, a failure lets the other branches finish.
  if (waiting) return *waiting;
  return failures.empty() ? Outcome::done() : Outcome::fatal(join(failures, "\n"));
}

}  // namespace tutti::composition
