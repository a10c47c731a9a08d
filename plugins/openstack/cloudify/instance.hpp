#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/sdk/context.hpp"

namespace tutti::openstack {

/// A node instance, read by the conventions of Cloudify's OpenStack types.
class Instance {
 public:
  explicit Instance(InstanceContext& context) : context_{&context} {}

  [[nodiscard]] const std::string& node_name() const { return context_->node().name; }

  [[nodiscard]] const Value& property(std::string_view name) const;
  /// A property that must be a map, or a list.
  [[nodiscard]] const Map& map_property(std::string_view name) const;
  [[nodiscard]] const List& list_property(std::string_view name) const;

  // Runtime properties.
  [[nodiscard]] Value get(std::string_view name) const;
  void set(std::string name, Value value) const;
  /// Spaces separate the names.
  void erase(std::string_view names) const;

  /// Of its resource; empty while it has none.
  [[nodiscard]] std::string id() const;
  /// The same, but an Error in place of nothing.
  [[nodiscard]] std::string required_id() const;
  [[nodiscard]] bool is_adopted() const;

  /// The targets of its relationships whose `external_type` this is, in the blueprint's order.
  [[nodiscard]] std::vector<Instance> related(std::string_view type) const;
  /// Several are an Error.
  [[nodiscard]] std::optional<Instance> only_related(std::string_view type) const;
  /// The targets of its relationships of this type, or of one derived from it.
  [[nodiscard]] std::vector<Instance> targets_of(std::string_view relationship) const;

 private:
  InstanceContext* context_;
};

}  // namespace tutti::openstack
