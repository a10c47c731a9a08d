#pragma once

#include <optional>

#include "storage/common.hpp"
#include "storage/table.hpp"

namespace tutti {

/// Finds and deletes old history, in transactions so small that they hold up no workflow.
class Expiry : public Table {
 public:
  using Table::Table;

  /// Whose events: those of every execution, or only of those that `executions` would list.
  enum class Scope { all, deletable };

  /// Deletes some events of executions that ended before `cutoff`, beginning with the execution
  /// `from`, and says where to go on. Each keeps its last event, from which a resume numbers on.
  [[nodiscard]] std::optional<Key> trim_events(Time cutoff, Scope scope, Key from);

  /// The ids of the first few executions that ended before `cutoff` and may be deleted.
  [[nodiscard]] Strings executions(Time cutoff) const;

  /// Deletes some entries of the audit log from before `cutoff`, and says whether there may be
  /// more.
  [[nodiscard]] bool trim_audit(Time cutoff);
};

}  // namespace tutti
