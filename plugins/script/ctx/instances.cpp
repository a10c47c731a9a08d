#include <cstdlib>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "plugins/script/ctx/maps.hpp"
#include "plugins/script/ctx/state.hpp"
#include "plugins/script/placement.hpp"

namespace tutti::ctx {
namespace {

void store(State& state, InstanceContext& instance, std::vector<Change> changes) {
  if (changes.empty()) return;
  for (Change& change : changes) {
    instance.change_runtime_property(std::move(change.path), std::move(change.value));
  }
  state.context.checkpoint();
}

/// From Python: a list of {"path": KEYS, "value": VALUE}, where no value erases.
std::vector<Change> read_changes(Words& words) {
  const Map arguments = words.take_arguments({"changes"}, 1);
  std::vector<Change> changes;
  for (const Value& item : arguments.at("changes").as_list()) {
    Change& change = changes.emplace_back(Change{item["path"].as_strings()});
    if (const Value* value = item.find("value")) change.value = *value;
  }
  return changes;
}

std::string host_ip(InstanceContext& instance) {
  InstanceContext* host = instance.host();
  if (host == nullptr) throw invalid(instance.id() + " is not on a host, so it has no host_ip");
  std::string address = host_address(*host);
  if (address.empty()) {
    throw invalid(fmt::format("the host {} has no property or runtime property 'ip'", host->id()));
  }
  return address;
}

Map describe(const InstanceContext::Related& related) {
  return {{"type", related.type},
          {"type_hierarchy", related.type_hierarchy},
          {"properties", related.properties},
          {"target_id", related.target->id()}};
}

/// All of them, or by its number one, whose `target` can be read.
Value use_relationships(State& state, InstanceContext& instance, Words& words) {
  const auto [known, is_new] = state.relationships.try_emplace(&instance);
  if (is_new) known->second = instance.relationships();
  const std::vector<InstanceContext::Related>& all = known->second;
  if (words.left() == 0) {
    List described;
    for (const InstanceContext::Related& related : all) described.emplace_back(describe(related));
    return described;
  }

  const std::string number = words.take_name();
  const std::size_t index = std::strtoul(number.c_str(), nullptr, 10);
  if (index >= all.size() || std::to_string(index) != number) {
    throw invalid(fmt::format("{} has no relationship number {}", instance.id(), number));
  }
  if (words.left() == 0 || words.peek() != "target") return read_map(describe(all[index]), words);
  words.take_name();
  return use_end(state, *all[index].target, words, false);
}

/// What changes the instance, or this attempt's view of it. False if `name` is none of these.
bool act_on(State& state, InstanceContext& instance, const std::string& name, Words& words,
            bool writable) {
  if (name == "refresh") {
    words.take_arguments({"force"});
    instance.refresh();
    return true;
  }
  if (name != "update" && name != "_store" && name != "_begin_update") return false;
  if (!writable) throw read_only(words);
  if (name == "_store") {
    store(state, instance, read_changes(words));
    return true;
  }
  // Every write is stored already. What is left to `update` is to end what `_begin_update` began:
  // a spell in which no other script updates the instance that way.
  words.take_arguments({});
  state.update_lock.reset();
  if (name == "_begin_update") {
    const ExecutionInfo& execution = state.context.execution();
    state.update_lock = state.context.lock(
        fmt::format("update {}/{}/{}", execution.tenant, execution.deployment_id, instance.id()));
    instance.refresh();
  }
  return true;
}

}  // namespace

Value use_node(InstanceContext& instance, Words& words) {
  const NodeInfo& node = instance.node();
  const std::string name = words.take_name();
  if (name == "properties") return read_map(instance.properties(), words);
  if (name == "id" || name == "name") return read_value(node.name, words);
  if (name == "type") return read_value(node.type, words);
  if (name == "type_hierarchy") return read_value(node.type_hierarchy, words);
  if (name == "number_of_instances") return read_value(node.number_of_instances, words);
  throw words.unknown_name(
      {"id", "name", "type", "type_hierarchy", "number_of_instances", "properties"});
}

Value use_instance(State& state, InstanceContext& instance, Words& words, bool writable) {
  const std::string name = words.take_name();
  if (name == "runtime_properties") {
    if (!writable) return read_map(instance.runtime_properties(), words);
    std::vector<Change> changes;
    Value result = use_map(instance.runtime_properties(), words, changes);
    store(state, instance, std::move(changes));
    return result;
  }
  if (name == "id") return read_value(instance.id(), words);
  if (name == "index") return read_value(instance.index(), words);
  if (name == "scaling_groups") return read_value(instance.scaling_groups(), words);
  if (name == "host_ip") return read_value(host_ip(instance), words);
  if (name == "relationships") return use_relationships(state, instance, words);
  if (act_on(state, instance, name, words, writable)) return {};
  throw words.unknown_name({"id", "index", "scaling_groups", "host_ip", "runtime_properties",
                            "relationships", "update", "refresh"});
}

Value use_end(State& state, InstanceContext& instance, Words& words, bool writable) {
  const std::string name = words.take_name();
  if (name == "node") return use_node(instance, words);
  if (name == "instance") return use_instance(state, instance, words, writable);
  throw words.unknown_name({"node", "instance"});
}

}  // namespace tutti::ctx
