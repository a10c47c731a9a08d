#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct DeploymentGroupRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  std::string description;
  std::optional<Key> blueprint;  ///< For new members, like the inputs.
  Map default_inputs;
  std::vector<Label> labels;  ///< Its members have them too.

  // The store keeps these.
  std::string blueprint_id;
  std::int64_t creation_counter = 0;
};

/// Deployments, by key. One that has been deleted is passed over.
struct MemberChange {
  std::vector<Key> added;
  std::vector<Key> removed;
};

/// The members of a deployment group, as a list's query.
[[nodiscard]] ListQuery members_of(Key group);

class DeploymentGroups : public Table {
 public:
  using Table::Table;

  /// Makes the group, if it has no key, or stores what has changed; the same for its members'
  /// labels. Returns its key.
  Key save(const DeploymentGroupRecord& group, const MemberChange& members);

  [[nodiscard]] std::optional<DeploymentGroupRecord> find(const Reach& reach,
                                                          const std::string& id) const;
  [[nodiscard]] DeploymentGroupRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] Page<DeploymentGroupRecord> list(const Reach& reach, const ListQuery& query) const;

  void count_creations(Key group, std::int64_t creations);

  /// Throws Error while one of its execution groups is unfinished.
  void require_idle(const DeploymentGroupRecord& group) const;
  /// The same, and takes its execution groups with it. Their executions stay.
  void remove(const DeploymentGroupRecord& group);
};

}  // namespace tutti
