#include "plugins/openstack/cloudify/node.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/options.hpp"
#include "plugins/openstack/resources/rules.hpp"

namespace tutti::openstack {
namespace {

double number_input(const cloud::Attempt& attempt, const char* name, double otherwise) {
  const cloud::Options inputs{attempt.context.inputs()};
  const double number = inputs.number(name).value_or(otherwise);
  if (number < 0) inputs.refuse(name, "must not be negative");
  return number;
}

}  // namespace

const Map& Call::args() const {
  return map_of(attempt.input("args"), "input 'args'");
}

void Call::log(LogLevel level, const std::string& message) const {
  attempt.context.log(level, message);
}

cloud::Pace Call::status_pace(double attempts, double seconds) const {
  const double interval = number_input(attempt, "status_timeout", seconds);
  const double one_try = number_input(attempt, "status_attempts", attempts) * interval;
  const OperationInfo& operation = attempt.context.operation();
  if (operation.max_retries < 0) return {.interval = from_seconds(interval)};
  const double retries = operation.max_retries * (to_seconds(operation.retry_interval) + one_try);
  return {from_seconds(interval), from_seconds(one_try + retries)};
}

cloud::Pace Call::start_pace() const {
  return {.interval = from_seconds(number_input(attempt, "start_retry_interval", 30))};
}

Node::Node(Client& its_client, const NodeType& its_type)
    : Call{its_client},
      Instance{attempt.context.instance()},
      Resource{its_client, its_type.kind},
      type{its_type} {}

Map Node::body(Map defaults) const {
  if (type.kind.name_field == "name") {
    const std::string given = text(property("resource_id"));
    defaults.set("name", !given.empty() ? given
                                        : fmt::format("{}_{}_{}", type.name,
                                                      attempt.context.execution().deployment_id,
                                                      attempt.context.instance().id()));
  }
  return overlaid(overlaid(std::move(defaults), map_property(type.name)), args());
}

std::string Node::key() const {
  for (const Value& given :
       {get("external_id"), attempt.input("resource_id"), property("resource_id")}) {
    if (given.truthy()) return text(given);
  }
  return {};
}

std::string Node::subject() const {
  return id().empty() && !key().empty() ? collection.resolve(key()) : required_id();
}

void Node::refresh(const Value& object) const {
  if (id().empty()) return;
  if (type.kind.name_field == "name" || type.kind.name_field.empty()) {
    set("external_name", object["name"]);
  }
  if (type.facts != nullptr) {
    for (const auto& [fact, value] : type.facts(object)) set(fact, value);
  }
  if (!type.watched.empty()) set(baseline_property, baseline_of(type, object));
}

void Node::undo_on_refusal(const std::function<void()>& steps) {
  try {
    steps();
  } catch (const Error& error) {
    if (is_unavailable(error)) throw;
    cloud::destroy(attempt, *this);
    throw;
  }
}

std::string Node::name() {
  for (const Value& known : {get("external_name"), Value{key()}}) {
    if (known.truthy()) return collection.label(text(known));
  }
  return fmt::format("the {} of '{}'", type.kind.noun, node_name());
}

Map Node::fields() {
  return type.fields != nullptr ? type.fields(*this) : body();
}

void Node::remember(const Value& object, bool adopted) {
  if (id() != collection.id_of(object)) {
    log(LogLevel::info, fmt::format("{} {} {}", adopted ? "Adopted" : "Created", type.kind.noun,
                                    collection.id_of(object)));
  }
  set("external_id", object[type.kind.id_field]);
  set("external_type", type.name);
  refresh(object);
  if (adopted) {
    set("external_resource", object);
  } else if (flag(property("use_external_resource"))) {
    set("conditionally_created", true);
  }
  if (attempt.input("openstack_config").truthy()) set(unreachable_property, true);
}

void Node::erase_record() {
  erase("external_id external_type external_name external_resource conditionally_created");
  erase(fmt::format("{} {} {}", baseline_property, unreachable_property, type.erased));
}

Node::Adoption Node::adoption() {
  if (!is_adopted()) return Adoption::never;
  return flag(property("create_if_missing")) ? Adoption::if_present : Adoption::always;
}

std::optional<Value> Node::find_existing() {
  const bool required = adoption() == Adoption::always;
  if (required && key().empty()) {
    cloud::refuse("use_external_resource is set, but resource_id does not say which one to use");
  }
  std::optional<Value> existing = collection.find(key());
  // This says whether the name is a slip.
  if (!existing && required) existing = collection.at(collection.resolve(key()));
  if (existing && type.verify != nullptr) type.verify(*this, *existing);
  return existing;
}

Link::Link(Client& its_client)
    : Call{its_client}, source{attempt.source()}, target{attempt.target()} {}

bool Link::is_ours_to_undo() const {
  return !source.id().empty() && !target.id().empty() && !is_adopted();
}

void Link::require_existing(bool exists, std::string_view relation) const {
  if (exists) return;
  cloud::refuse(fmt::format("the existing {} '{}' is not {} the existing {} '{}'",
                            text(source.get("external_type")), source.id(), relation,
                            text(target.get("external_type")), target.id()));
}

Map baseline_of(const NodeType& type, const Value& object) {
  Map baseline;
  for (const std::string& field : split(type.watched, " ")) {
    if (const Value* value = object.find(field)) baseline.set(field, *value);
  }
  if (Value* rules = baseline.find("security_group_rules"); rules != nullptr && rules->is_list()) {
    for (Value& rule : rules->as_list()) rule = essence_of(rule);
  }
  return baseline;
}

}  // namespace tutti::openstack
