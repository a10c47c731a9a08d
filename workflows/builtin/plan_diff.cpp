#include "workflows/builtin/plan_diff.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "engine/functions/check.hpp"
#include "engine/model/plan_codec.hpp"
#include "workflows/builtin/layout.hpp"

namespace tutti {
namespace {

// What a step shows of each kind of entity. Two that show the same count as the same.

Value shown(const Operation& operation) {
  Map fields{{"implementation", operation.task},
             {"inputs", operation.inputs},
             {"executor", operation.executor},
             {"max_retries", operation.max_retries},
             {"retry_interval", operation.retry_interval},
             {"timeout", operation.timeout},
             {"timeout_recoverable", operation.timeout_recoverable}};
  fields.erase_if([](const Map::Entry& entry) { return entry.second.is_null(); });
  return with_tosca_fields(std::move(fields), operation);
}

Value shown(const Relationship& relationship) {
  return Map{{"type", relationship.type}, {"target", relationship.target}};
}

Value shown(const Node& node) {
  return Map{{"type", node.type}, {"instances", node.count.current}};
}

Value shown(const Output& output) {
  return output.value;
}

Value shown(const Workflow& workflow) {
  Map parameters;
  for (const auto& [name, parameter] : workflow.parameters) {
    parameters.set(name, parameter.default_value);
  }
  return with_tosca_fields(
      Map{{"implementation", workflow.task}, {"parameters", std::move(parameters)}}, workflow);
}

Value shown(const Group& group) {
  return Map{{"members", group.members}, {"policies", group.policies}};
}

template <typename T>
Map shown_each(const OrderedMap<T>& entities) {
  Map all;
  for (const auto& [name, entity] : entities) all.set(name, shown(entity));
  return all;
}

class Differ {
 public:
  List steps;

  void compare(const Plan& before, const Plan& after) {
    for (const auto& [name, node] : before.nodes) {
      if (!after.nodes.contains(name)) removed("node", "nodes:" + name, shown(node));
    }
    for (const auto& [name, node] : after.nodes) {
      if (const Node* former = before.nodes.find(name)) {
        compare("nodes:" + name, *former, node);
      } else {
        added("node", "nodes:" + name, shown(node));
      }
    }
    entries("group", "groups", shown_each(before.groups), shown_each(after.groups));
    for (const auto& [name, group] : after.scaling_groups) {
      if (const ScalingGroup* former = before.scaling_groups.find(name)) {
        values("group", "groups:" + name + ":instances", former->count.current,
               group.count.current);
      }
    }
    entries("output", "outputs", shown_each(before.outputs), shown_each(after.outputs));
    entries("capability", "capabilities", shown_each(before.capabilities),
            shown_each(after.capabilities));
    entries("workflow", "workflows", shown_each(before.workflows), shown_each(after.workflows));
    entries("policy_type", "policy_types", before.policy_types, after.policy_types);
    entries("policy_trigger", "policy_triggers", before.policy_triggers, after.policy_triggers);
    entries("plugin", "plugins", before.plugins, after.plugins);
    values("description", "description", before.description, after.description);
  }

 private:
  void compare(const std::string& id, const Node& before, const Node& after) {
    values("node", id + ":type", before.type, after.type);
    values("node", id + ":instances", before.count.current, after.count.current);
    entries("property", id + ":properties", before.properties, after.properties);
    entries("property", id, with_tosca_fields({}, before), with_tosca_fields({}, after));
    operations(id + ":operations", before.operations, after.operations);

    const auto path = [&id](std::size_t at) {
      return fmt::format("{}:relationships:[{}]", id, at);
    };
    for (std::size_t at = 0; at < before.relationships.size(); ++at) {
      const Relationship& former = before.relationships[at];
      if (counterpart(before, former, after) == nullptr)
        removed("relationship", path(at), shown(former));
    }
    for (std::size_t at = 0; at < after.relationships.size(); ++at) {
      const Relationship& relationship = after.relationships[at];
      if (const Relationship* former = counterpart(after, relationship, before)) {
        compare(path(at), *former, relationship);
      } else {
        added("relationship", path(at), shown(relationship));
      }
    }
  }

  void compare(const std::string& id, const Relationship& before, const Relationship& after) {
    entries("property", id + ":properties", before.properties, after.properties);
    entries("property", id, with_tosca_fields({}, before), with_tosca_fields({}, after));
    operations(id + ":source_operations", before.source_operations, after.source_operations);
    operations(id + ":target_operations", before.target_operations, after.target_operations);
  }

  void operations(const std::string& id, const Operations& before, const Operations& after) {
    if (before != after) entries("operation", id, shown_each(before), shown_each(after));
  }

  void entries(std::string_view type, const std::string& id, const Map& before, const Map& after) {
    for (const auto& [key, value] : before) {
      if (!after.contains(key)) removed(type, fmt::format("{}:{}", id, key), value);
    }
    for (const auto& [key, value] : after) {
      if (const Value* former = before.find(key)) {
        values(type, fmt::format("{}:{}", id, key), *former, value);
      } else {
        added(type, fmt::format("{}:{}", id, key), value);
      }
    }
  }

  void values(std::string_view type, const std::string& id, const Value& before,
              const Value& after) {
    if (before == after) return;
    const bool in_detail = type == "property" || type == "operation";
    if (in_detail && is_plain_map(before) && is_plain_map(after)) {
      entries(type, id, before.as_map(), after.as_map());
    } else {
      add_step("modify", type, id, {{"old", before}, {"new", after}});
    }
  }

  static bool is_plain_map(const Value& value) { return value.is_map() && !is_call(value); }

  void added(std::string_view type, const std::string& id, const Value& value) {
    add_step("add", type, id, {{"new", value}});
  }

  void removed(std::string_view type, const std::string& id, const Value& value) {
    add_step("remove", type, id, {{"old", value}});
  }

  void add_step(const char* action, std::string_view type, const std::string& id,
                const Map& sides) {
    Map step{{"action", action}, {"entity_type", type}, {"entity_id", id}};
    for (const auto& [side, value] : sides) step.set(side, value);
    steps.emplace_back(std::move(step));
  }
};

}  // namespace

List diff_plans(const Plan& before, const Plan& after) {
  Differ differ;
  differ.compare(before, after);
  return std::move(differ.steps);
}

}  // namespace tutti
