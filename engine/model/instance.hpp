#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// One relationship instance, held by its source.
struct Link {
  std::size_t relationship = 0;  ///< A position in the source node's relationships.
  std::string target;            ///< An instance's id.

  bool operator==(const Link&) const = default;
};

struct GroupInstance {
  std::string name;
  std::string id;

  bool operator==(const GroupInstance&) const = default;
};

struct Instance {
  std::string id;  ///< "web_k3x9a1"
  std::string node;
  int index = 1;                              ///< Among the node's instances, from 1.
  std::optional<std::string> host;            ///< An instance's id.
  std::vector<Link> links;                    ///< By relationship, in blueprint order.
  std::vector<GroupInstance> scaling_groups;  ///< Innermost first.
  std::string state = "uninitialized";
  Map system_properties;  ///< Results of status and drift checks.

  bool operator==(const Instance&) const = default;
};

/// A bound plan and its instances: all that workflows and functions need to know of a deployment,
/// but for runtime properties, which change under them and are read from the store. It never
/// changes, so copies share all that it holds.
class Topology {
 public:
  Topology(Plan plan, std::vector<Instance> instances);
  [[nodiscard]] static Topology sharing(std::shared_ptr<const Plan> plan,
                                        std::vector<Instance> instances);

  [[nodiscard]] const Plan& plan() const { return *shared_plan(); }
  [[nodiscard]] const std::shared_ptr<const Plan>& shared_plan() const;
  [[nodiscard]] const std::vector<Instance>& instances() const;

  [[nodiscard]] const Instance* find(std::string_view id) const;
  /// Throws Error when there is no such instance.
  [[nodiscard]] const Instance& at(std::string_view id) const;
  [[nodiscard]] std::vector<const Instance*> instances_of(std::string_view node) const;

  [[nodiscard]] const Node& node_of(const Instance& instance) const;
  [[nodiscard]] const Relationship& relationship_of(const Instance& source, const Link& link) const;

  /// The instances that have a link to this one, each once and in order.
  [[nodiscard]] const std::vector<const Instance*>& sources_of(const Instance& target) const;
  /// The instance that this one is contained in, if any.
  [[nodiscard]] const Instance* container_of(const Instance& instance) const;
  /// The ids of the instance and of the group instances and containers around it, innermost first.
  [[nodiscard]] Strings lineage_of(const Instance& instance) const;
  /// The instance of `node`, if there is exactly one in the instance or group instance with the id
  /// `within`, or in the deployment when that is empty.
  [[nodiscard]] const Instance* only_instance_of(std::string_view node,
                                                 std::string_view within = {}) const;

 private:
  struct Data;

  explicit Topology(std::shared_ptr<const Data> data) : data_{std::move(data)} {}

  std::shared_ptr<const Data> data_;
};

}  // namespace tutti
