#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"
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
  /// Makes ours use `provider`, on this instance's account; an empty id ends that.
  void use(const std::string& reason, const std::string& provider);

  /// Starts this operation's one child execution, or follows it if an earlier attempt did. Returns
  /// nothing once it has succeeded; until then, or if it fails, what the operation should answer.
  using Starter = std::function<ExecutionRecord(const RunOptions&)>;
  [[nodiscard]] std::optional<Outcome> run_child(const Starter& start);
  [[nodiscard]] std::optional<Outcome> run_workflow(const std::string& deployment,
                                                    const std::string& workflow,
                                                    const Map& parameters = {});
  [[nodiscard]] std::optional<ExecutionRecord> child() const;

  /// How long to wait for another deployment.
  [[nodiscard]] Duration patience() const;

  /// Copies them to the runtime property `capabilities`.
  void copy_capabilities(const DeploymentRecord& deployment);
  /// The names of those that differ from the copy.
  [[nodiscard]] Strings changed_capabilities(const DeploymentRecord& deployment) const;

  /// Throws an Error that says what is wrong, unless it is installed and passed its checks.
  void require_healthy(const DeploymentRecord& deployment) const;

 private:
  [[nodiscard]] std::string child_id() const;
};

/// `value` as text, or `fallback` if it is null or empty.
[[nodiscard]] std::string text_or(const Value& value, const std::string& fallback = {});

// Null and the like read as empty.
[[nodiscard]] Map map_or_empty(const Value& value);
[[nodiscard]] List list_or_empty(const Value& value);

}  // namespace tutti::composition
