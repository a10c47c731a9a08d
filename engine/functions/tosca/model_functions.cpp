#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/look_up.hpp"
#include "engine/functions/tosca/bodies.hpp"
#include "engine/functions/tosca/operation.hpp"
#include "engine/functions/tosca/path.hpp"
#include "engine/functions/tosca/scalars.hpp"

namespace tutti::tosca_intrinsic {
namespace {

using Kind = Entity::Kind;

/// Reads each entity at the end of a path, with a function of the entity and the path's rest.
template <typename Read>
Evaluated read_each(const Invocation& call, Sought sought, Read read) {
  const auto end = follow_path(call.evaluator, call.parties, call.arguments, sought);
  if (!end) return std::nullopt;
  List values;
  for (const Entity& entity : end->entities) {
    Evaluated value = read(entity, end->rest);
    if (!value) return std::nullopt;
    values.push_back(std::move(*value));
  }
  if (end->is_list) return values;
  return values.empty() ? Value{} : std::move(values.front());
}

/// What still holds a call is not copied out of its entity, where SELF would mean something else.
Evaluated written_value(Evaluator& evaluator, const Entity& entity, const Value& written,
                        KeyPath path) {
  const std::string name = key_text(path.front());
  const Relationship* through = entity.link.relationship;
  const bool is_links = through != nullptr && through->capability_properties.find(name) == &written;
  Evaluated value = look_up(evaluator, is_links ? entity.link : entity.parties(), written,
                            fmt::format("{}.{}", entity.owner.node->name, name), path.subspan(1),
                            IfMissing::null_for_key);
  return value && !evaluator.at_run_time() && contains_call(*value) ? std::nullopt : value;
}

Evaluated property_of(Evaluator& evaluator, const Entity& entity, KeyPath path) {
  const std::string name = key_text(path.front());
  if (const Value* written = entity.property(name)) {
    return written_value(evaluator, entity, *written, path);
  }
  std::string hint =
      entity.kind == Kind::node ? did_you_mean(name, entity.owner.node->properties.keys()) : "";
  if (entity.attribute(name) != nullptr) hint = "it is an attribute: use get_attribute";
  throw with_hint(fmt::format("{} has no property '{}'", entity.describe(), name), hint);
}

const Value& stored_in(Evaluator& evaluator, const Entity& entity) {
  static const Value nothing;
  if (entity.owner.instance == nullptr) return nothing;
  const Value* stored = &evaluator.runtime_properties(*entity.owner.instance);
  for (const std::string& key : entity.storage()) stored = &(*stored)[key];
  return *stored;
}

Value attribute_of(Evaluator& evaluator, const Entity& entity, KeyPath path);

std::string state_of(Evaluator& evaluator, const Instance& instance) {
  const std::string state =
      evaluator.environment().live_state(instance.id).value_or(instance.state);
  return state == "uninitialized" ? "initial" : state;
}

/// Those that the orchestrator itself provides.
Value reflected(Evaluator& evaluator, const Entity& entity, const std::string& name) {
  const Instance* instance = entity.owner.instance;
  if (instance == nullptr) return {};
  if (entity.kind == Kind::capability) {
    if (name != "ip_address" || !instance->host) return {};
    const Instance& host = evaluator.topology().at(*instance->host);
    const Entity machine{.owner = {&evaluator.topology().node_of(host), &host}};
    const Value address = attribute_of(evaluator, machine, List{"private_address"});
    return address.truthy() ? address : attribute_of(evaluator, machine, List{"public_address"});
  }
  if (name == "state") return state_of(evaluator, *instance);
  if (entity.kind == Kind::node) {
    return name == "tosca_id" ? instance->id : name == "tosca_name" ? instance->node : Value{};
  }
  const Relationship& relationship = *entity.link.relationship;
  if (name == "tosca_name") {
    return relationship.template_name.empty() ? relationship.name : relationship.template_name;
  }
  if (name != "tosca_id") return {};
  return fmt::format("{}--{}", instance->id, entity.storage().back());
}

/// What an operation has set; else what the template gives, as an attribute or as a property.
Value attribute_of(Evaluator& evaluator, const Entity& entity, KeyPath path) {
  const std::string name = key_text(path.front());
  if (const Value& stored = stored_in(evaluator, entity)[name]; !stored.is_null()) {
    const auto [reached, steps] = descend(stored, path.subspan(1), false);
    return steps + 1 == path.size() ? *reached : Value{};
  }
  if (name == "state" && entity.kind == Kind::node && entity.property(name) == nullptr) {
    return reflected(evaluator, entity, name);  // Its declared default is only where it begins.
  }
  for (const Value* written : {entity.attribute(name), entity.property(name)}) {
    if (written == nullptr || written->is_null()) continue;
    return written_value(evaluator, entity, *written, path).value_or(Value{});
  }
  return path.size() == 1 ? reflected(evaluator, entity, name) : Value{};
}

}  // namespace

Evaluated get_input(const Invocation& call) {
  const std::string name = key_text(call.arguments.front());
  const Value& input = input_named(call.evaluator.plan(), name);
  return look_up(call.evaluator, call.parties, input, name, KeyPath{call.arguments}.subspan(1),
                 IfMissing::null_for_key);
}

Evaluated get_property(const Invocation& call) {
  return read_each(call, Sought::property, [&](const Entity& entity, KeyPath rest) {
    return property_of(call.evaluator, entity, rest);
  });
}

Evaluated get_attribute(const Invocation& call) {
  return read_each(call, Sought::attribute, [&](const Entity& entity, KeyPath rest) {
    return Evaluated{attribute_of(call.evaluator, entity, rest)};
  });
}

Evaluated get_operation_output(const Invocation& call) {
  return read_each(call, Sought::anything, [&](const Entity& entity, KeyPath rest) {
    if (rest.size() != 3) throw invalid("expected [ENTITY, INTERFACE, OPERATION, OUTPUT]");
    const std::string operation = operation_name(rest[0].as_string(), rest[1].as_string());
    return Evaluated{
        stored_in(call.evaluator, entity)[operation_outputs_key][operation][rest[2].as_string()]};
  });
}

Evaluated get_artifact(const Invocation& call) {
  return read_each(call, Sought::artifact, [](const Entity& entity, KeyPath rest) {
    return Evaluated{artifact_use(entity, rest).path()};
  });
}

Evaluated get_nodes_of_type(const Invocation& call) {
  const std::string& type = call.arguments.front().as_string();
  const std::string short_form = "." + type.substr(type.find(':') + 1);
  const auto is_meant = [&](const std::string& name) {
    return name == type || (name.starts_with("tosca.nodes.") && name.ends_with(short_form));
  };
  List names;
  for (const auto& [name, node] : call.evaluator.plan().nodes) {
    if (std::ranges::any_of(node.type_hierarchy, is_meant)) names.emplace_back(name);
  }
  return names;
}

Evaluated node_index(const Invocation& call) {
  const Party& party = call.parties.self.node != nullptr ? call.parties.self : call.parties.source;
  if (party.node == nullptr) throw invalid("it can be used only in a node or its requirements");
  if (party.instance != nullptr) return party.instance->index - 1;
  if (!call.evaluator.at_run_time()) return std::nullopt;
  throw invalid(fmt::format("node '{}' has no instances", party.node->name));
}

Evaluated relationship_index(const Invocation& call) {
  const Parties& link = call.parties;
  if (link.relationship == nullptr) throw invalid("it can be used only in a relationship");
  if (link.source.instance == nullptr) return std::nullopt;
  // A link that is just being made is not among the source's yet, so it gets the next index.
  int index = 0;
  for (const Link& one : link.source.instance->links) {
    const Relationship& relationship = link.source.node->relationships.at(one.relationship);
    const bool is_it = &relationship == link.relationship && link.target.instance != nullptr &&
                       one.target == link.target.instance->id;
    if (is_it) break;
    if (relationship.name == link.relationship->name) ++index;
  }
  return index;
}

Evaluated available_allocation(const Invocation& call) {
  Evaluator& evaluator = call.evaluator;
  return read_each(call, Sought::property, [&](const Entity& entity, KeyPath rest) -> Evaluated {
    if (entity.kind != Kind::capability) throw invalid("the path must lead to a capability");
    Evaluated left = property_of(evaluator, entity, rest);
    // A filter asks before any link has taken its share.
    if (!evaluator.at_run_time()) return call.parties.relationship != nullptr ? left : std::nullopt;
    for (const Entity& link : incoming_links(evaluator.topology(), entity)) {
      const Value* taken = link.link.relationship->allocation.find(key_text(rest.front()));
      if (taken == nullptr) continue;
      const List operands{left.value_or(Value{}),
                          evaluator.follow(*taken, "allocation", link.link)};
      left = difference({evaluator, call.parties, operands, call.type});
    }
    return left;
  });
}

}  // namespace tutti::tosca_intrinsic
