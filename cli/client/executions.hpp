#pragma once

#include <optional>
#include <string>

#include "cli/client/client.hpp"

// What the commands ask about a deployment's executions.

namespace tutti::cli {

[[nodiscard]] bool has_ended(const Value& execution);
[[nodiscard]] bool has_succeeded(const Value& execution);
[[nodiscard]] bool is_cancelling(const Value& execution);

[[nodiscard]] std::string execution_path(const Value& execution);

/// Throws Error if there is no such deployment.
void require_deployment(Client& client, const std::string& deployment);

/// Those that have not ended, oldest first.
[[nodiscard]] List unfinished_executions(Client& client, const std::string& deployment);

/// The one that `resume` and `cancel` mean: the oldest that has not ended, else the newest that was
/// no dry run.
[[nodiscard]] std::optional<Value> current_execution(Client& client, const std::string& deployment);

/// Ends, as cancelled, an execution that a killed process left. The client must be for workflows.
Value give_up(Client& client, const Value& execution);

/// The operations of an execution that are in one state.
struct OperationPage {
  List items;
  std::size_t total = 0;
};

struct Activity {
  OperationPage running;
  OperationPage waiting;  ///< For their next attempt.
};

/// With at most `limit` items of each kind.
[[nodiscard]] Activity activity_of(Client& client, const Value& execution, std::size_t limit);

/// Its `sequence`, or 0 if there is none.
[[nodiscard]] std::int64_t last_event(Client& client, const Value& execution);

}  // namespace tutti::cli
