#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/executions.hpp"

namespace tutti {

/// One workflow on each member of a deployment group, a few at a time.
struct ExecutionGroupRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  Key deployment_group = 0;
  std::string workflow;
  std::int64_t concurrency = 5;
  bool alongside = false;  ///< Its executions do not wait for others on their deployments.

  // The deployment groups that collect the members by outcome.
  std::optional<Key> success_group;
  std::optional<Key> failure_group;

  // The store keeps these.
  std::string deployment_group_id;
  std::string success_group_id;
  std::string failure_group_id;
  std::string status;  ///< Empty if it has no executions.
};

/// Each change returns the executions that the scheduler must attend to.
class ExecutionGroups : public Table {
 public:
  using Table::Table;

  std::vector<Key> add(const ExecutionGroupRecord& group, std::vector<Submission> members);
  /// Stores its concurrency and its target groups, which get the members that have ended already.
  std::vector<Key> save(const ExecutionGroupRecord& group);
  std::vector<Key> cancel(Key group, CancelMode mode, Time now);
  /// Queues those that failed or were cancelled. If one of them cannot be resumed, none is.
  std::vector<Key> resume(Key group, bool force);

  [[nodiscard]] ExecutionGroupRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] Page<ExecutionGroupRecord> list(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] Strings execution_ids(const Reach& reach, Key group) const;
};

}  // namespace tutti
