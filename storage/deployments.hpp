#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "storage/execution_status.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct ScheduleRecord;

/// The label by which a deployment names one that it belongs to, and the reason of that Use.
inline constexpr std::string_view parent_label = "csys-obj-parent";
inline constexpr std::string_view parent_reason = "label";
[[nodiscard]] Error missing_parent(const std::string& id);

inline constexpr std::string_view capability_reason = "capability";

struct DeploymentRecord {
  struct LatestExecution {
    std::string id;
    std::string workflow;
    ExecutionStatus status = ExecutionStatus::terminated;
    std::int64_t total_operations = 0;
    std::int64_t finished_operations = 0;
  };

  Key key = 0;
  std::string id;
  Ownership ownership;
  std::string blueprint_id;
  std::string display_name;
  std::string description;
  std::vector<Label> labels;
  std::optional<Key> site;

  // The store keeps these.
  Time updated_at;
  std::string create_execution;     ///< An execution's id.
  LatestExecution latest;           ///< The last one that was started or resumed.
  std::string installation_status;  ///< "active" or "inactive"
  /// The worst of its own and its descendants': "good", "in_progress" or "requires_attention".
  std::string status;
  std::string site_name;
};

/// What is costly to know of a deployment.
struct DeploymentDetails {
  struct Wanted {
    bool plan = false;
    bool checked = false;
    bool groups = false;
    bool family = false;
    bool at_any_depth = true;
  };
  struct Descendants {
    std::int64_t count = 0;
    std::string worst_status;
  };

  Plan plan;  ///< Only its input values, outputs, capabilities, groups, policies and tags.
  std::vector<Instance> checked;  ///< The instances that have system properties.
  Strings groups;
  Descendants services;
  Descendants environments;
};

/// What a new deployment joins, and brings along.
struct Enrolment {
  std::optional<Key> group;
  Strings default_groups;  ///< By id; one that does not exist is made.
  const std::vector<ScheduleRecord>* schedules = nullptr;
};

/// One deployment's need of another.
struct Use {
  std::string provider;  ///< A deployment's id.
  std::string reason;    ///< "capability", or the id of the instance that holds it.
};

struct Consumer {
  std::string id;
  std::string display_name;
  std::string reason;
};

class Deployments : public TableWithPlans {
 public:
  using TableWithPlans::TableWithPlans;

  /// Stores it with its nodes and instances, and a `create_deployment_environment` execution. A
  /// taken id is a conflict. A use of a deployment that does not exist yet counts once it does.
  DeploymentRecord add(const DeploymentRecord& deployment, const Topology& topology,
                       const std::vector<Use>& uses = {}, const Enrolment& enrolment = {});

  [[nodiscard]] std::optional<DeploymentRecord> find(const Reach& reach,
                                                     const std::string& id) const;
  [[nodiscard]] DeploymentRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] DeploymentRecord get(Key deployment) const;
  [[nodiscard]] Page<DeploymentRecord> list(const Reach& reach, const ListQuery& query) const;

  /// The same by id, for a query within one tenant.
  [[nodiscard]] OrderedMap<Key> keys(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] Tallies summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const;
  /// One for each of `deployments`; an empty one for what has been deleted.
  [[nodiscard]] std::vector<DeploymentDetails> details(const Reach& reach,
                                                       const std::vector<Key>& deployments,
                                                       DeploymentDetails::Wanted wanted) const;

  /// The bound plan without its nodes, which is quick to read however many there are.
  [[nodiscard]] Plan outline(Key deployment) const;
  [[nodiscard]] Topology topology(Key deployment) const;

  void set_labels(Key deployment, const std::vector<Label>& labels);

  /// Stores its display name, labels, site, creator and visibility. Here and in set_labels, a new
  /// parent must exist and be the older.
  void save_details(const DeploymentRecord& deployment);

  /// Makes `providers` the deployments that `consumer` uses for this reason.
  void set_uses(Key consumer, const std::string& reason, const Strings& providers);
  [[nodiscard]] std::vector<Consumer> consumers(Key provider) const;

  /// Takes its executions and events with it. Refused while an execution is active or queued and,
  /// unless forced, while an instance is installed or another deployment uses it.
  void remove(const DeploymentRecord& deployment, bool force);
};

}  // namespace tutti
