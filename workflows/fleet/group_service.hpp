#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflows/manager/deployment_service.hpp"

namespace tutti {

/// Some deployments: those that any of its parts names.
struct MemberSelector {
  std::optional<Strings> ids;
  std::string filter_id;
  FilterRules rules;
  std::string from_group;

  [[nodiscard]] bool is_given() const {
    return ids || !filter_id.empty() || !rules.empty() || !from_group.empty();
  }
};

struct GroupChange {
  MemberSelector add;
  MemberSelector remove;
  bool replace = false;  ///< The members that `add` does not name go.

  /// Made from the group's blueprint, inputs and labels. The id may be empty, and it and the
  /// display name may have placeholders such as `{uuid}`.
  std::vector<CreateRequest> new_deployments;
};

class GroupService {
 public:
  GroupService(Store& store, Dispatcher& dispatcher, DeploymentService& deployments)
      : store_{store}, dispatcher_{dispatcher}, deployments_{deployments} {}

  /// Stores the group that `wanted` makes of the stored one, or a new one if that has no key. Every
  /// new deployment is checked before anything is stored.
  void save(const Caller& caller, const std::function<DeploymentGroupRecord()>& wanted,
            const GroupChange& change);
  /// Deletes its members, the youngest first, once none of them is seen to be in the way.
  void remove_members(const Caller& caller, const DeploymentGroupRecord& group,
                      RemoveOptions options);

  /// Starts what `prepare` gives for each member's id; nothing, if it throws for one of them.
  /// Returns the execution group's id.
  std::string start(const Caller& caller, const std::string& deployment_group,
                    ExecutionGroupRecord group,
                    const std::function<Submission(const std::string&)>& prepare);
  void save(const ExecutionGroupRecord& group);
  void cancel(Key group, CancelMode mode);
  void resume(Key group, bool force);

 private:
  [[nodiscard]] std::vector<Key> select(const Caller& caller, const MemberSelector& selector) const;
  void complete(const Caller& caller, const DeploymentGroupRecord& group,
                std::vector<CreateRequest>& requests) const;
  Key store_group(const Caller& caller, const DeploymentGroupRecord& group,
                  const GroupChange& change);
  void attend(const std::vector<Key>& executions);

  Store& store_;
  Dispatcher& dispatcher_;
  DeploymentService& deployments_;
};

}  // namespace tutti
