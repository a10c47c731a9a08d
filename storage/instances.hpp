#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

/// The deployment that a node or an instance belongs to.
struct DeploymentRef {
  Key key = 0;
  std::string id;
  std::string display_name;
  std::string blueprint_id;
  Ownership ownership;
};

struct NodeRecord {
  DeploymentRef deployment;
  Node node;
  std::int64_t instance_count = 0;
};

struct InstanceRecord {
  DeploymentRef deployment;
  Instance instance;
  Map runtime_properties;
  std::int64_t version = 1;
  List relationships;  ///< For each link, {type, target_id, target_name}.
};

/// An operator's correction. What is given is replaced whole.
struct InstanceEdit {
  std::optional<std::int64_t> version;  ///< A conflict if the stored one is greater.
  std::optional<std::string> state;
  std::optional<Map> runtime_properties;
  std::optional<Map> system_properties;
};

class Instances : public Table {
 public:
  using Table::Table;

  [[nodiscard]] Page<NodeRecord> list_nodes(const Reach& reach, const ListQuery& query) const;
  /// An instance's id is unique within its deployment; two deployments may, rarely, share one.
  [[nodiscard]] Page<InstanceRecord> list(const Reach& reach, const ListQuery& query) const;

  [[nodiscard]] Tallies node_summary(const Reach& reach, const ListQuery& query,
                                     const Strings& fields) const;
  [[nodiscard]] Tallies summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const;

  [[nodiscard]] Map runtime_properties(Key deployment, const std::string& instance) const;
  [[nodiscard]] OrderedMap<std::int64_t> count_by_state(Key deployment) const;

  InstanceRecord edit(Key deployment, const std::string& instance, const InstanceEdit& edit);
};

}  // namespace tutti
