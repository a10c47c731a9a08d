#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/deploy/types.hpp"
#include "engine/functions/bodies.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/look_up.hpp"

namespace tutti::intrinsic {
namespace {

/// What a call's first argument stands for.
Party party_of(const Invocation& call) {
  const std::string name = key_text(call.arguments.front());
  if (const Party* party = call.parties.find(name)) {
    if (party->node == nullptr) throw invalid(misplaced(name));
    return *party;
  }
  const auto& nodes = call.evaluator.plan().nodes;
  const Node* node = nodes.find(name);
  if (node == nullptr) {
    throw with_hint(fmt::format("unknown node '{}'", name), did_you_mean(name, nodes.keys()));
  }
  if (!call.evaluator.at_run_time()) return {node};
  return {node, nearest_instance(call.evaluator.topology(), call.parties, name)};
}

/// A call that waits for run time is about to be copied out of its node, where SELF would mean
/// something else.
void replace_self(Value& value, const Value& replacement) {
  if (value.is_list()) {
    for (Value& item : value.as_list()) replace_self(item, replacement);
  } else if (value.is_map()) {
    const auto call = as_call(value);
    if (call && call->function.names_node && call->subject() == Value{"SELF"}) {
      value.as_map().at(call->name).as_list().front() = replacement;
    }
    for (auto& entry : value.as_map()) replace_self(entry.second, replacement);
  }
}

Evaluated property_of(Evaluator& evaluator, const Party& party, KeyPath path,
                      IfMissing if_missing) {
  const Node& node = *party.node;
  const std::string name = key_text(path.front());
  if (const Value* property = node.properties.find(name)) {
    return look_up(evaluator, {.self = party}, *property, node.name + "." + name, path.subspan(1),
                   if_missing);
  }
  if (if_missing == IfMissing::null) return Value{};
  throw with_hint(fmt::format("node '{}' has no property '{}'", node.name, name),
                  did_you_mean(name, node.properties.keys()));
}

Value attribute_of(Evaluator& evaluator, const Instance& instance, KeyPath path) {
  const auto [reached, steps] = descend(evaluator.runtime_properties(instance), path, false);
  if (steps == path.size() && !reached->is_null()) return *reached;
  if (path.size() == 1 && path.front() == Value{"node_instance_id"}) return instance.id;
  if (path.size() == 1 && path.front() == Value{"node_instance_index"}) return instance.index;
  const Party party{&evaluator.topology().node_of(instance), &instance};
  return property_of(evaluator, party, path, IfMissing::null).value_or(Value{});
}

KeyPath after_subject(const Invocation& call) {
  return KeyPath{call.arguments}.subspan(1);
}

KeyPath as_path(const Value& keys) {
  return keys.is_list() ? KeyPath{keys.as_list()} : KeyPath{&keys, 1};
}

std::string dotted(KeyPath path) {
  Strings keys;
  for (const Value& key : path) keys.push_back(key_text(key));
  return join(keys, ".");
}

}  // namespace

Evaluated get_input(const Invocation& call) {
  const Plan& plan = call.evaluator.plan();
  const std::string name = key_text(call.arguments.front());
  const Value& input = input_named(plan, name);
  Evaluated value =
      look_up(call.evaluator, call.parties, input, name, after_subject(call), IfMissing::fail);
  // Null is an optional input that was left out.
  if (value && call.type.is_string() && !value->is_null() && !call.evaluator.is_pending(*value) &&
      !has_type(*value, call.type.as_string(), plan.data_types)) {
    throw invalid(fmt::format("'{}' is {}, but type {} is needed here",
                              path_text(name, after_subject(call)), describe(value->kind()),
                              call.type.as_string()));
  }
  return value;
}

Evaluated get_property(const Invocation& call) {
  const Party party = party_of(call);
  Evaluated value = property_of(call.evaluator, party, after_subject(call), IfMissing::fail);
  if (value && !call.evaluator.at_run_time() && party.node != call.parties.self.node) {
    replace_self(*value, call.arguments.front());
  }
  return value;
}

Evaluated get_attribute(const Invocation& call) {
  const Party party = party_of(call);
  if (party.instance != nullptr) {
    return attribute_of(call.evaluator, *party.instance, after_subject(call));
  }
  const std::size_t count = call.evaluator.topology().instances_of(party.node->name).size();
  if (count == 0) throw invalid(fmt::format("node '{}' has no instances", party.node->name));
  throw invalid(fmt::format(
      "node '{}' has {} instances, and no relationship, container or scaling group singles one out "
      "(get_attributes_list reads them all)",
      party.node->name, count));
}

Evaluated get_attributes_list(const Invocation& call) {
  List values;
  const std::string& node = party_of(call).node->name;
  for (const Instance* instance : call.evaluator.topology().instances_of(node)) {
    values.push_back(attribute_of(call.evaluator, *instance, after_subject(call)));
  }
  return values;
}

Evaluated get_attributes_dict(const Invocation& call) {
  Map by_instance;
  const std::string& node = party_of(call).node->name;
  for (const Instance* instance : call.evaluator.topology().instances_of(node)) {
    Map values;
    for (const Value& keys : after_subject(call)) {
      values.set(dotted(as_path(keys)), attribute_of(call.evaluator, *instance, as_path(keys)));
    }
    by_instance.set(instance->id, std::move(values));
  }
  return by_instance;
}

std::optional<Problem> check_get_attributes_dict(const List& arguments) {
  Map seen;
  for (std::size_t position = 1; position < arguments.size(); ++position) {
    const std::string name = dotted(as_path(arguments[position]));
    if (seen.contains(name)) {
      return Problem{.path = {position}, .message = fmt::format("'{}' is asked for twice", name)};
    }
    seen.set(name, true);
  }
  return std::nullopt;
}

}  // namespace tutti::intrinsic
