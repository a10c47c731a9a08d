#include "workflows/scheduler/stored_instances.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/value_path.hpp"
#include "engine/functions/evaluate.hpp"

namespace tutti {

class StoredInstances::View final : public InstanceContext {
 public:
  View(StoredInstances& all, const Instance& instance)
      : all_{all},
        instance_{instance},
        node_{all.topology_.node_of(instance)},
        info_{node_.name, node_.type, node_.type_hierarchy,
              static_cast<int>(node_.count.current.as_integer())} {}

  [[nodiscard]] const std::string& id() const override { return instance_.id; }
  [[nodiscard]] int index() const override { return instance_.index; }
  [[nodiscard]] const NodeInfo& node() const override { return info_; }

  [[nodiscard]] List scaling_groups() const override {
    List groups;
    for (const GroupInstance& group : instance_.scaling_groups) {
      groups.emplace_back(Map{{"name", group.name}, {"id", group.id}});
    }
    return groups;
  }

  InstanceContext* host() override { return instance_.host ? &all_[*instance_.host] : nullptr; }

  std::vector<Related> relationships() override {
    std::vector<Related> related;
    for (const Link& link : instance_.links) {
      const Relationship& relationship = node_.relationships.at(link.relationship);
      related.push_back({relationship.type, relationship.type_hierarchy, relationship.properties,
                         &all_[link.target]});
    }
    return related;
  }

  const Map& properties() override {
    if (!properties_) {
      properties_ =
          evaluate_each(node_.properties, all_.topology_, {.self = id()}, all_.environment_);
    }
    return *properties_;
  }

  const Map& runtime_properties() override {
    if (!runtime_properties_) refresh();
    return *runtime_properties_;
  }

  void change_runtime_property(Strings path, std::optional<Value> value) override {
    if (path.empty()) throw invalid("a runtime property needs a name");
    if (std::ssize(path) + (value ? depth_of(*value) : 0) > max_property_depth) {
      throw invalid(fmt::format("runtime property '{}' is nested more than {} levels deep",
                                path.front(), max_property_depth));
    }
    if (runtime_properties_) change_at(*runtime_properties_, path, value);
    all_.unsaved.push_back({id(), std::move(path), std::move(value)});
  }

  void refresh() override {
    runtime_properties_ = all_.environment_.runtime_properties(id());
    for (const PropertyChange& change : all_.unsaved) {
      if (change.instance == id()) change_at(*runtime_properties_, change.path, change.value);
    }
  }

 private:
  StoredInstances& all_;
  const Instance& instance_;
  const Node& node_;
  NodeInfo info_;
  std::optional<Map> properties_;
  std::optional<Map> runtime_properties_;
};

StoredInstances::StoredInstances(const Topology& topology, Environment& environment)
    : topology_{topology}, environment_{environment} {}

StoredInstances::~StoredInstances() = default;

InstanceContext& StoredInstances::operator[](const std::string& id) {
  std::unique_ptr<View>& view = views_[id];
  if (!view) view = std::make_unique<View>(*this, topology_.at(id));
  return *view;
}

}  // namespace tutti
