#include "engine/cloudify/interfaces.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/inputs.hpp"
#include "engine/cloudify/plugins.hpp"

namespace tutti::cloudify {
namespace {

std::optional<double> read_seconds(const Item& written) {
  const std::optional<double> seconds = written.number();
  if (seconds && !(*seconds >= 0 && std::isfinite(*seconds))) {
    written.error(fmt::format("'{}' must be a number of seconds, from 0 up", written.name()));
  }
  return seconds;
}

std::optional<int> read_retries(const Item& written) {
  const std::optional<std::int64_t> retries = written.integer();
  if (!retries) return std::nullopt;
  if (*retries < -1) written.error("'max_retries' must be from 0 up, or -1 for no limit");
  return static_cast<int>(std::clamp<std::int64_t>(*retries, -1, std::numeric_limits<int>::max()));
}

WrittenOperation read_operation(const Item& written) {
  WrittenOperation operation{.where = written};
  Item implementation = written;
  if (!written.is_string()) {
    written.expect_keys({"implementation", "inputs", "executor", "max_retries", "retry_interval",
                         "timeout", "timeout_recoverable"});
    implementation = written["implementation"];
    operation.settings = {.executor = written["executor"].one_of(executor_names()).value_or(""),
                          .max_retries = read_retries(written["max_retries"].since(1)),
                          .retry_interval = read_seconds(written["retry_interval"].since(1)),
                          .timeout = read_seconds(written["timeout"]),
                          .timeout_recoverable = written["timeout_recoverable"].flag()};
  }
  if (!implementation.text().value_or("").empty()) operation.implementation = implementation;
  return operation;
}

/// Any name is allowed, so a slip in one that the built-in workflows run would pass in silence.
void warn_of_slip(const Item& interface, const Item& operation) {
  static const OrderedMap<Strings> lifecycles{
      {"cloudify.interfaces.lifecycle",
       {"precreate", "create", "configure", "start", "poststart", "prestop", "stop", "delete",
        "postdelete"}},
      {"cloudify.interfaces.relationship_lifecycle",
       {"preconfigure", "postconfigure", "establish", "unlink"}}};
  static const Strings interface_names = lifecycles.keys();
  const Strings* operations = lifecycles.find(interface.name());
  const Item& written = operations != nullptr ? operation : interface;
  const Strings& known = operations != nullptr ? *operations : interface_names;
  const std::string_view name = written.name();
  // `restart`, `recreate` and `preupdate` are near other names, but are no slips.
  if (contains(known, name) || contains(name, "update") ||
      (operations != nullptr && name.starts_with("re")))
    return;
  if (const std::string hint = did_you_mean(name, known); !hint.empty())
    written.key().warn(fmt::format("installing and uninstalling run nothing named '{}'", name),
                       hint);
}

/// Calls `visit` with the full name and the text of each operation.
template <typename Visit>
void for_each_operation(const Item& interfaces, Visit visit) {
  for (const Item& interface : interfaces.members()) {
    for (const Item& operation : interface.members()) {
      if (!interface.unit().bundled()) warn_of_slip(interface, operation);
      visit(fmt::format("{}.{}", interface.name(), operation.name()), read_operation(operation));
    }
  }
}

/// `create: {}` switches off what the type implements.
bool says_nothing(const WrittenOperation& operation) {
  return !operation.implementation && operation.settings == Operation{} &&
         operation.where["inputs"].map().empty();
}

void inherit_settings(Operation& operation, const Operation& inherited) {
  if (operation.executor.empty()) operation.executor = inherited.executor;
  if (!operation.max_retries) operation.max_retries = inherited.max_retries;
  if (!operation.retry_interval) operation.retry_interval = inherited.retry_interval;
  if (!operation.timeout) operation.timeout = inherited.timeout;
  if (!operation.timeout_recoverable) operation.timeout_recoverable = inherited.timeout_recoverable;
}

void report_missing_input(const Item& given, const WrittenOperation& operation,
                          const Property& input) {
  const Strings wanted{std::string{input.where.name()}};
  Item place = given;
  std::string hint;
  for (const Item& member : given.entries()) {
    if (operation.where["inputs"][member.name()].is_written() ||
        nearest_name(member.name(), wanted) == nullptr)
      continue;
    place = member.key();
    hint = did_you_mean(member.name(), wanted);
  }
  place.error(fmt::format("input '{}' of operation '{}' has no value", wanted.front(),
                          operation.where.name()),
              hint, {input.where.key().note("declared here")});
}

}  // namespace

Interfaces InterfaceReader::read_type(const Item& written, Interfaces parent) {
  Interfaces interfaces = std::move(parent);
  written.grow_plan(interfaces.operations.size());
  for_each_operation(written, [&](const std::string& name, WrittenOperation operation) {
    for (const Item& input : operation.where["inputs"].members())
      operation.declared_inputs.push_back(read_parameter(input, data_types_));
    if (!interfaces.operations.contains(name)) ++interfaces.short_name_uses[operation.where.name()];
    interfaces.operations.set(name, &operations_.emplace_back(std::move(operation)));
  });
  return interfaces;
}

void InterfaceReader::check_implementations(const Interfaces& interfaces) {
  for (const auto& [name, operation] : interfaces.operations) {
    if (!operation->implementation) continue;
    if (const Implementation* found = implementations_.resolve(operation->implementation))
      refuse_script_inputs(*found, operation->where["inputs"]);
  }
}

MergedOperations InterfaceReader::read_template(const Item& written, const Interfaces& type,
                                                const Place& place) {
  written.grow_plan(type.operations.size());
  OrderedMap<WrittenOperation> own;
  OrderedMap<std::size_t> added_short_names;
  for_each_operation(written, [&](const std::string& name, WrittenOperation operation) {
    if (!type.operations.contains(name)) ++added_short_names[operation.where.name()];
    own.set(name, std::move(operation));
  });

  MergedOperations merged;
  const auto add = [&](const std::string& name, const WrittenOperation* mine,
                       const WrittenOperation* inherited) {
    std::optional<Operation> operation = merge(mine, inherited, written, place);
    if (!operation) return;
    const Item& where = (mine != nullptr ? mine : inherited)->where;
    if (operation->executor == host_agent && !merged.needs_host) merged.needs_host = where.key();
    if (type.short_name_uses.get(where.name()) + added_short_names.get(where.name()) == 1)
      merged.short_names.set(std::string{where.name()}, name);
    merged.operations.set(name, std::move(*operation));
  };
  for (const auto& [name, inherited] : type.operations) add(name, own.find(name), inherited);
  for (const auto& [name, mine] : own) {
    if (!type.operations.contains(name)) add(name, &mine, nullptr);
  }
  return merged;
}

std::optional<Operation> InterfaceReader::merge(const WrittenOperation* own,
                                                const WrittenOperation* inherited, const Item& user,
                                                const Place& place) {
  if (own != nullptr ? says_nothing(*own) : !inherited->implementation) return std::nullopt;
  const bool restates = own != nullptr && own->implementation;
  if (restates && inherited != nullptr &&
      own->implementation.reference() != inherited->implementation.reference())
    inherited = nullptr;

  const Item given = own != nullptr ? own->where["inputs"] : user.absent();
  const Item text =
      restates || inherited == nullptr ? own->implementation : inherited->implementation;
  if (!text) return std::nullopt;
  Operation operation = own != nullptr ? own->settings : Operation{};
  operation.inputs = merge_inputs(given, inherited, place);
  if (inherited != nullptr) inherit_settings(operation, inherited->settings);

  const Implementation* implementation = implementations_.resolve(text);
  if (implementation == nullptr) return std::nullopt;
  implementations_.check_executor(*implementation, text, user);
  refuse_script_inputs(*implementation, given);
  if (inherited != nullptr) refuse_script_inputs(*implementation, inherited->where["inputs"]);
  user.grow_plan(4 + (implementation->script.size() + implementation->task.size()) / 64);
  operation.plugin = implementation->plugin;
  operation.task = implementation->task;
  if (operation.executor.empty()) operation.executor = implementation->executor;
  if (!implementation->script_input.empty())
    operation.inputs.set(implementation->script_input, implementation->script);
  return operation;
}

Map InterfaceReader::merge_inputs(const Item& given, const WrittenOperation* inherited,
                                  const Place& place) {
  Map inputs = given.map();
  for (const Item& input : given.entries()) calls_.add(inputs.at(input.name()), place, input);
  if (inherited == nullptr) return inputs;
  for (const Property& input : inherited->declared_inputs) {
    const Parameter& declared = input.declared;
    Value* value = inputs.find(input.where.name());
    if (value == nullptr && declared.default_value) {
      given.grow_plan(1 + yaml::weight_of(*declared.default_value));
      value = &inputs.set(std::string{input.where.name()}, *declared.default_value);
      calls_.add(*value, place, given.absent(), input.where["default"]);
    }
    if (value == nullptr && !input.faulty && (!given || given.is_map()))
      report_missing_input(given, *inherited, input);
    // Cloudify marks a map so, for `get_input` to check its result against.
    if (value == nullptr || !value->is_map() || declared.type.empty()) continue;
    if (const Value* own = value->find("type"); own != nullptr && *own != Value{declared.type}) {
      input.where.warn(
          fmt::format(
              "the key 'type' in the value of input '{}' is replaced by '{}', as in Cloudify",
              input.where.name(), declared.type),
          "leave out the input's own 'type' to keep it");
    }
    value->as_map().set("type", declared.type);
  }
  return inputs;
}

}  // namespace tutti::cloudify
