#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"
#include "workflows/composition/child_execution.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::composition {

/// One attempt at an operation that acts on another deployment. Any attempt may be cut short and
/// repeated, so each finds out from the store how far the earlier ones came.
class Attempt {
 public:
  /// Throws Error if the node's `client` names another manager or tenant.
  Attempt(Manager& own_manager, OperationContext& own_context);

  Manager& manager;
  OperationContext& context;
  InstanceContext& instance;
  const Caller caller;
  const ExecutionRecord execution;  ///< The one that this operation is part of.

  /// From the operation's inputs, else the runtime properties, else the node's properties.
  [[nodiscard]] Value setting(std::string_view name) const;

  /// The deployment that the instance stands for, once an operation has recorded it.
  [[nodiscard]] std::optional<DeploymentRecord> recorded_deployment() const;
  void record_deployment(const std::string& id);
  /// With the copy of its capabilities.
  void forget_deployment();
  /// Makes ours use `provider`, on this instance's account; an empty id ends that.
  void use(const std::string& reason, const std::string& provider);

  // This operation's one ChildExecution.
  [[nodiscard]] std::optional<Outcome> run_child(const ChildExecution::Starter& start);
  [[nodiscard]] std::optional<Outcome> run_workflow(const std::string& deployment,
                                                    const std::string& workflow,
                                                    const Map& parameters = {},
                                                    bool ignore_dependents = false);
  [[nodiscard]] std::optional<ExecutionRecord> child() const;

  /// While the result lives, a change to the store is entered in the audit log as this one.
  [[nodiscard]] AuditScope audit(std::string operation, std::string resource,
                                 std::string subject) const;

  /// How long to wait for another deployment.
  [[nodiscard]] Duration patience() const;

  /// Copies them to the runtime property `capabilities`.
  void copy_capabilities(const DeploymentRecord& deployment);
  /// The names of those that differ from the copy.
  [[nodiscard]] Strings changed_capabilities(const DeploymentRecord& deployment) const;

  /// Throws an Error that says what is wrong, unless it is installed and passed its checks.
  void require_healthy(const DeploymentRecord& deployment) const;
};

/// The other deployment would run the calls in its inputs and parameters. Ours are evaluated
/// already, so what looks like a call in them is data, perhaps a script's. Throws an Error that
/// names it.
void require_no_calls(const Map& values, std::string_view noun);

/// `value` as text, or `fallback` if it is null or empty.
[[nodiscard]] std::string text_or(const Value& value, const std::string& fallback = {});

// Null and the like read as empty.
[[nodiscard]] Map map_or_empty(const Value& value);
[[nodiscard]] List list_or_empty(const Value& value);

}  // namespace tutti::composition
