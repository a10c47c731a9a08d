#include "engine/cloudify/groups.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace tutti::cloudify {
namespace {

/// Policy types, or policy triggers: the two differ only in their words.
class PolicyKinds {
 public:
  PolicyKinds(const Section& section, std::string_view noun, std::string_view values_key,
              DataTypes& data_types, Map& as_written)
      : noun_{noun}, values_key_{values_key} {
    for (const auto& [name, written] : section) {
      written.expect_keys({"source", values_key});
      written.required("source").expect(Value::Kind::string);
      schemas_.set(name, data_types.read_schema(written[values_key]));
      as_written.set(name, written.value());
    }
  }

  /// The type of one use, and its values with their defaults.
  [[nodiscard]] Map read_use(const Item& written, std::string_view value_noun) const {
    const Item type = written.required("type");
    const std::optional<std::string> name = type.reference();
    const Schema* schema = name ? schemas_.find(*name) : nullptr;
    if (schema == nullptr) {
      if (name) type.unknown(noun_, *name, schemas_);
      return {};
    }
    return {
        {"type", name},
        {std::string{values_key_}, conform_properties(written[values_key_], *schema, value_noun)}};
  }

 private:
  std::string_view noun_;
  std::string_view values_key_;
  OrderedMap<Schema> schemas_;
};

Map read_policy(const Item& written, const PolicyKinds& types, const PolicyKinds& triggers) {
  written.expect_keys({"type", "properties", "triggers"});
  Map policy = types.read_use(written, "property");
  Map uses;
  for (const Item& trigger : written["triggers"].members()) {
    trigger.expect_keys({"type", "parameters"});
    uses.set(trigger.unit().qualify(trigger.name()), triggers.read_use(trigger, "parameter"));
  }
  policy.set("triggers", std::move(uses));
  return policy;
}

Strings read_members(const Item& written, const OrderedMap<bool>& known) {
  const std::vector<Item> items = written.items();
  if (items.empty() && written.kind() == Value::Kind::list)
    written.error("a group needs at least one member");
  Strings members;
  for (const Item& item : items) {
    std::optional<std::string> name = item.reference();
    if (!name) continue;
    if (!known.contains(*name)) item.unknown("node or group", *name, known);
    members.push_back(std::move(*name));
  }
  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

}  // namespace

void read_groups(const Sections& sections, DataTypes& data_types, Plan& plan) {
  const PolicyKinds types{sections.policy_types, "policy type", "properties", data_types,
                          plan.policy_types};
  const PolicyKinds triggers{sections.policy_triggers, "policy trigger", "parameters", data_types,
                             plan.policy_triggers};
  if (sections.groups.empty()) return;

  OrderedMap<bool> known;
  for (const auto& [name, node] : sections.node_templates) known.set(name, true);
  for (const auto& [name, group] : sections.groups) known.set(name, true);
  for (const auto& [name, written] : sections.groups) {
    written.expect_keys({"members", "policies"});
    if (const Parts* node = sections.node_templates.find(name)) {
      written.error(fmt::format("group '{}' has the name of a node", name), {},
                    {node->all.front().note("the node is here")});
    }
    Group group{.members = read_members(written.required("members"), known)};
    for (const Item& policy : written["policies"].members()) {
      group.policies.set(policy.unit().qualify(policy.name()),
                         read_policy(policy, types, triggers));
    }
    plan.groups.set(name, std::move(group));
  }
}

}  // namespace tutti::cloudify
