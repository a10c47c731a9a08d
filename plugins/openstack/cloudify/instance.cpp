#include "plugins/openstack/cloudify/instance.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/attempt.hpp"
#include "plugins/openstack/client/fields.hpp"

namespace tutti::openstack {

const Value& Instance::property(std::string_view name) const {
  return context_->properties().get(name);
}

const Map& Instance::map_property(std::string_view name) const {
  return map_of(property(name), fmt::format("property '{}'", name));
}

const List& Instance::list_property(std::string_view name) const {
  return list_of(property(name), fmt::format("property '{}'", name));
}

Value Instance::get(std::string_view name) const {
  return context_->runtime_properties().get(name);
}

void Instance::set(std::string name, Value value) const {
  if (const Value* old = context_->runtime_properties().find(name); old != nullptr && *old == value)
    return;
  context_->change_runtime_property({std::move(name)}, std::move(value));
}

void Instance::erase(std::string_view names) const {
  for (const std::string& name : split(names, " ")) {
    if (context_->runtime_properties().contains(name)) {
      context_->change_runtime_property({name}, std::nullopt);
    }
  }
}

std::string Instance::id() const {
  return text(get("external_id"));
}

std::string Instance::required_id() const {
  std::string known = id();
  if (known.empty()) {
    throw invalid(fmt::format("node '{}' has no resource in OpenStack yet", node_name()));
  }
  return known;
}

bool Instance::is_adopted() const {
  return flag(property("use_external_resource")) && !get("conditionally_created").truthy();
}

std::vector<Instance> Instance::related(std::string_view type) const {
  std::vector<Instance> found;
  for (const InstanceContext::Related& link : context_->relationships()) {
    const Instance target{*link.target};
    // Two relationships may lead to one target, and two nodes may stand for one resource.
    const auto is_same = [&](const Instance& other) { return other.id() == target.id(); };
    if (target.get("external_type") == type && std::ranges::none_of(found, is_same)) {
      found.push_back(target);
    }
  }
  return found;
}

std::optional<Instance> Instance::only_related(std::string_view type) const {
  const std::vector<Instance> found = related(type);
  if (found.size() > 1) {
    throw invalid(fmt::format("it may be related to one {}, but is related to '{}' and '{}'", type,
                              found[0].node_name(), found[1].node_name()));
  }
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

std::vector<Instance> Instance::targets_of(std::string_view relationship) const {
  std::vector<Instance> found;
  for (const InstanceContext::Related& link : context_->relationships()) {
    if (cloud::has_type(link.type_hierarchy, relationship)) found.emplace_back(*link.target);
  }
  return found;
}

}  // namespace tutti::openstack
