#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::composition {

/// An execution that an operation starts on another deployment. Its id follows from the operation's
/// idempotency key, so every attempt finds the same one.
class ChildExecution {
 public:
  using Starter = std::function<ExecutionRecord(const RunOptions&)>;

  /// `name` tells apart the children of one operation.
  ChildExecution(Manager& manager, OperationContext& context, const ExecutionRecord& parent,
                 std::string_view name = {});

  [[nodiscard]] std::optional<ExecutionRecord> find() const;

  /// Starts it, or follows it if an earlier attempt did. Returns nothing once it has succeeded;
  /// until then, or if it fails, what the operation should answer.
  [[nodiscard]] std::optional<Outcome> run(const Starter& start, std::optional<Duration> patience);

 private:
  [[nodiscard]] std::string id_after(const std::optional<ExecutionRecord>& earlier) const;
  /// False if another workflow has changed its deployment since; a new one must then take over.
  [[nodiscard]] bool resume(const ExecutionRecord& stopped);

  Manager& manager_;
  OperationContext& context_;
  const ExecutionRecord& parent_;
  std::string id_;
};

/// What an uninstall passes on. Its other parameters select its own nodes, and would select nothing
/// in another deployment.
[[nodiscard]] Map for_child_uninstall(const ExecutionRecord& parent, Map parameters = {});

/// The first operation of `uninstall` with `recursive`.
[[nodiscard]] Outcome uninstall_children(Manager& manager, OperationContext& context);

}  // namespace tutti::composition
