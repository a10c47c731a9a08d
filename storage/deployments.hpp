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

  // The store keeps these.
  Time updated_at;
  std::string create_execution;     ///< An execution's id.
  LatestExecution latest;           ///< The last one that was started or resumed.
  std::string installation_status;  ///< "active" or "inactive"
  std::string status;               ///< "good", "in_progress" or "requires_attention"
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

class Deployments : public Table {
 public:
  using Table::Table;

  /// Stores it with its nodes and instances, and a `create_deployment_environment` execution. A
  /// taken id is a conflict. A use of a deployment that does not exist yet counts once it does.
  DeploymentRecord add(const DeploymentRecord& deployment, const Topology& topology,
                       const std::vector<Use>& uses = {});

  [[nodiscard]] std::optional<DeploymentRecord> find(const Reach& reach,
                                                     const std::string& id) const;
  [[nodiscard]] DeploymentRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] DeploymentRecord get(Key deployment) const;
  [[nodiscard]] Page<DeploymentRecord> list(const Reach& reach, const ListQuery& query) const;

  /// The bound plan without its nodes, which is quick to read however many there are.
  [[nodiscard]] Plan outline(Key deployment) const;
  [[nodiscard]] Topology topology(Key deployment) const;

  void set_labels(Key deployment, const std::vector<Label>& labels);

  /// Stores its display name, labels, creator and visibility, and does as set_uses with the rest.
  void save_details(const DeploymentRecord& deployment, const std::string& reason,
                    const Strings& providers);

  /// Makes `providers` the deployments that `consumer` uses for this reason.
  void set_uses(Key consumer, const std::string& reason, const Strings& providers);
  [[nodiscard]] std::vector<Consumer> consumers(Key provider) const;

  /// Takes its executions and events with it. Refused while an execution is active or queued and,
  /// unless forced, while an instance is installed or another deployment uses it.
  void remove(const DeploymentRecord& deployment, bool force);
};

}  // namespace tutti
