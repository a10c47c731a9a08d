#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/instance.hpp"
#include "engine/model/topology_change.hpp"
#include "storage/cipher.hpp"
#include "storage/common.hpp"
#include "storage/plans.hpp"
#include "storage/sql/database.hpp"

namespace tutti {

/// One deployment's plan, nodes and instances, inside a transaction.
class TopologyRows {
 public:
  TopologyRows(sql::Transaction& db, const Cipher& cipher, Key deployment)
      : db_{db}, cipher_{cipher}, deployment_{deployment} {}

  [[nodiscard]] Plan outline() const;
  [[nodiscard]] Topology load(Plans& plans) const;
  /// As DeploymentDetails has them. Both are empty if the deployment is gone.
  [[nodiscard]] Plan brief() const;
  [[nodiscard]] std::vector<Instance> checked_instances() const;

  void save(const Topology& topology, Plans& plans);
  void apply(const TopologyChange& change, Plans& plans);

  void set_state(const std::string& instance, const std::string& state);
  [[nodiscard]] std::optional<Map> runtime_properties(const std::string& instance) const;
  void set_runtime_properties(const std::string& instance, Map properties);

  /// Call after states have changed, once they are worth showing.
  void refresh_installation_status();

 private:
  [[nodiscard]] std::string sealed_outline() const;
  [[nodiscard]] Plans::Shared plan(Plans& plans) const;
  void save_plan(const Plans::Shared& plan, Plans& plans);
  void save_instances(const Plan& plan, const std::vector<Instance>& instances);

  sql::Transaction& db_;
  const Cipher& cipher_;
  Key deployment_;
};

/// What read_instance reads, of the table `instances` as `i`.
inline constexpr std::string_view instance_columns =
    "i.id, i.node, i.number, i.host, i.links, i.scaling_groups, i.state, i.system_properties";

/// `relationships`, if given, receives each link as the REST API shows it.
[[nodiscard]] Instance read_instance(sql::Row& row, const Cipher& cipher,
                                     List* relationships = nullptr);

/// The key of one of the tenant's blueprints. Throws Error if it is gone.
[[nodiscard]] Key blueprint_key(sql::Transaction& db, const std::string& tenant,
                                const std::string& id);

}  // namespace tutti
