#include "engine/tosca/policies.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/reading/dependencies.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/entity_types.hpp"
#include "engine/tosca/filters.hpp"
#include "engine/tosca/workflows.hpp"

namespace tutti::tosca {
namespace {

Map read_properties(Service& service, const Type* type, const Item& written,
                    const Context& context) {
  Features features = refined(type, {}, context);
  assign_features(features, written, context);
  if (const std::string missing = missing_properties(features); !missing.empty())
    written.error(fmt::format("'{}' lacks the required {}", written.name(), missing));
  service.use(features.properties, {.self_varies = true});
  if (!service.relationships.contains(written.name()))
    service.constants.set(std::string{written.name()}, features);
  return values_of(features.properties);
}

/// The nodes and groups that a group or a policy of `type` lists.
Strings read_members(const Service& service, const Type* type, const Item& written) {
  Strings members;
  for (const Item& item : written.items()) {
    const std::optional<std::string> name = item.text();
    if (!name) continue;
    const NodeTemplate* node = service.nodes.find(*name);
    if (node == nullptr && !service.group_types.contains(*name)) {
      Strings known = service.nodes.keys();
      for (const auto& entry : service.group_types) known.push_back(entry.first);
      item.unknown("node or group", *name, known);
      continue;
    }
    const Type* own = node != nullptr ? node->type : service.group_types.at(*name);
    // A group type lists only the types of nodes.
    if (type != nullptr && own != nullptr && (node != nullptr || type->kind == Kind::policy) &&
        !own->is_any(type->valid_targets))
      item.error(fmt::format("'{}' is of type '{}', and '{}' takes only {}", *name, own->name,
                             type->name, names_of(type->valid_targets)));
    members.push_back(*name);
  }
  return members;
}

void read_groups(Service& service, const Context& context) {
  const std::vector<Item> groups = section(service.written["groups"]);
  for (const Item& item : groups) {
    check_keys(item, {"type", "properties", "attributes", "members"}, {"interfaces"});
    service.group_types.set(std::string{item.name()},
                            context.catalog.find(Kind::group, item.required("type")));
    if (item["interfaces"]) item["interfaces"].key().warn("the operations of a group are not run");
  }
  reading::Dependencies nesting{service.group_types.keys()};
  for (const Item& item : groups) {
    const Type* type = service.group_types.at(item.name());
    static_cast<void>(read_properties(service, type, item, context));
    const Strings members = read_members(service, type, item["members"]);
    for (const std::string& member : members) {
      const auto inner =
          service.nodes.contains(member) ? std::nullopt : service.group_types.position_of(member);
      if (inner) nesting.add(service.groups.size(), *inner, "has the member", item["members"]);
    }
    service.groups.set(std::string{item.name()}, {.members = members});
  }
  static_cast<void>(nesting.order("groups"));
}

}  // namespace

void read_groups_and_policies(Service& service, const Context& context) {
  read_groups(service, context);
  const Item policies = service.written["policies"];
  refuse_empty(policies);
  for (const Item& item : named_items(policies)) {
    check_keys(item, {"type", "properties", "targets", "triggers"});
    if (service.policies.contains(item.name()))
      bend(item.key(), "policy twice", fmt::format("policy '{}' is defined twice", item.name()));
    const Type* type = context.catalog.find(Kind::policy, item.required("type"));
    check_triggers(item["triggers"], context);
    if (item["triggers"]) item["triggers"].key().warn("triggers are checked, but never fired");
    service.policies.set(std::string{item.name()},
                         Map{{"type", type != nullptr ? type->name : ""},
                             {"properties", read_properties(service, type, item, context)},
                             {"targets", read_members(service, type, item["targets"])}});
  }
}

void check_triggers(const Item& triggers, const Context& context) {
  for (const Item& trigger : triggers.is_list() ? named_items(triggers) : triggers.members()) {
    // Each edition of 1.x, and each orchestrator, gives a trigger another shape.
    if (!trigger.expect(Value::Kind::map) || !is_2(trigger)) continue;
    check_keys(trigger, {"event", "condition", "action"}, {"schedule", "target_filter"});
    trigger.required("event").expect(Value::Kind::string);
    static_cast<void>(read_condition(trigger["condition"], context));
    for (const Item& activity : named_items(trigger.required("action")))
      static_cast<void>(read_activity(activity, context));
  }
}

}  // namespace tutti::tosca
