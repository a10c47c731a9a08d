#include "plugins/vcloud/entity.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

constexpr const char* href_property = "vcloud_href";
constexpr const char* vdc_property = "vcloud_vdc_name";

Value summary(const Xml& entity) {
  Map object{{"href", entity.attribute("href")},
             {"name", entity.attribute("name")},
             {"busy", is_busy(entity)},
             {"failed", entity.attribute("status") == "-1"}};
  for (const Task& task : tasks_of(entity)) {
    if (task.state == Task::State::failed) object.set("error", task.fault.message);
  }
  return object;
}

}  // namespace

Entity::Entity(Director& director, Node node, std::string noun, std::string name_property)
    : director_{director},
      node_{std::move(node)},
      noun_{std::move(noun)},
      name_property_{std::move(name_property)} {}

std::string Entity::name() {
  std::string name = node_.stored_text(name_property_);
  try {
    if (name.empty()) {
      name = node_.is_external() ? node_.properties.text("resource_id") : wanted_name();
    }
  } catch (const Error&) {
    name = node_.instance.id();  // A node whose properties were refused must still uninstall.
  }
  return fmt::format("{} '{}'", noun_, name);
}

std::string Entity::step(std::string_view verb, const Xml& entity) const {
  return fmt::format("{} the {} '{}' ({})", verb, noun_, entity.attribute("name"),
                     id_of(entity.attribute("href")));
}

std::string Entity::creation_step() {
  return "create the " + noun_;
}

void Entity::create() {
  cloud::Attempt& attempt = director_.attempt;
  attempt.do_once("created", [&] {
    director_.await(creation_step());
    discard_if_failed();
    cloud::obtain(attempt, *this);
    director_.await(creation_step());
    if (!is_adopted()) cloud::await_ready(attempt, *this);
  });
}

/// What vCloud failed to create stays, holding its name.
void Entity::discard_if_failed() {
  cloud::Attempt& attempt = director_.attempt;
  if (attempt.note("discarding").is_null()) {
    const std::optional<Value> object = is_adopted() ? std::nullopt : read();
    if (!object || !(*object)["failed"].truthy()) return;
    attempt.set_note("discarding", true);
  }
  destroy();
  attempt.set_note("discarding", nullptr);
}

void Entity::destroy() {
  cloud::destroy(director_.attempt, *this);
}

void Entity::validate() {
  if (node_.is_external()) {
    if (!find_existing()) cloud::refuse(fmt::format("the existing {} was not found", name()));
    return;
  }
  check_settings();
  if (!find()) require_free_name();
}

bool Entity::is_adopted() {
  return cloud::is_adopted(node_.instance, *this);
}

Xml Entity::find() {
  const std::string href = node_.stored_text(href_property);
  return href.empty() ? Xml{} : fetch(href);
}

Xml Entity::require() {
  Xml entity = find();
  if (!entity) cloud::refuse(fmt::format("the {} does not exist", name()));
  return entity;
}

Xml Entity::fetch(const std::string& href) {
  const Answer answer = director_.session().send({.href = href});
  // vCloud says "forbidden" of what is gone too, so only the list can tell.
  const auto is_it = [&](const Reference& other) { return id_of(other.href) == id_of(href); };
  const bool may_be_gone = answer.status == 403 || answer.status == 404;
  return may_be_gone && std::ranges::none_of(listed(), is_it) ? Xml{} : answer.value();
}

References Entity::called(const std::string& name) {
  References found = listed();
  std::erase_if(found, [&](const Reference& other) { return other.name != name; });
  return found;
}

void Entity::require_free_name() {
  if (called(wanted_name()).empty()) return;
  cloud::refuse(fmt::format(
      "there is a {} already; choose another name, or adopt it with use_external_resource",
      name()));
}

std::optional<Value> Entity::read() {
  const Xml entity = find();
  return entity ? std::optional{summary(entity)} : std::nullopt;
}

void Entity::record(const Value& object, bool /*adopted*/) {
  node_.store(href_property, object["href"]);
  node_.store(name_property_, object["name"]);
  if (lies_in_vdc()) node_.store(vdc_property, director_.vdc_reference().name);
}

void Entity::forget() {
  node_.store(href_property, nullptr);
  node_.store(name_property_, nullptr);
  node_.store(vdc_property, nullptr);
}

Value Entity::send_create(const std::string& mark) {
  const Request request =
      creation(fmt::format("Made by Tutti for {} of deployment {} [{}]", node_.instance.node().name,
                           director_.attempt.context.execution().deployment_id, mark));
  if (has_unique_name()) require_free_name();
  const Xml made = director_.start(creation_step(), request);
  if (made && made.name() != "Task") return summary(made);
  director_.await(creation_step());
  const List found = find_marked(mark);
  if (found.empty()) director_.attempt.wait_for(fmt::format("the {} to show", name()), task_pace);
  return found.front();
}

List Entity::find_marked(const std::string& mark) {
  List found;
  for (const Reference& candidate : called(wanted_name())) {
    const Xml entity = fetch(candidate.href);
    if (contains(entity["Description"].text(), mark)) found.push_back(summary(entity));
  }
  return found;
}

void Entity::send_delete(const Value& object) {
  const Xml entity = fetch(object["href"].as_string());
  if (!entity) return;
  try {
    director_.change(step("delete", entity), [&] {
      director_.await_idle(entity);
      return deletion(entity);
    });
  } catch (const Error&) {
    // An earlier request, whose reply was lost, may have got there first.
    if (fetch(object["href"].as_string())) throw;
  }
}

bool Entity::is_ready(const Value& object) {
  if (object["failed"].truthy()) {
    const Value& cause = object["error"];
    cloud::refuse(fmt::format("vCloud failed to create the {}{}", name(),
                              cause.is_string() ? ": " + cause.as_string() : ""));
  }
  return !object["busy"].truthy();
}

Entity::Adoption Entity::adoption() {
  return node_.is_external() ? Adoption::always : Adoption::never;
}

std::optional<Value> Entity::find_existing() {
  const References found = called(node_.properties.required("resource_id"));
  if (found.empty()) return std::nullopt;
  if (found.size() > 1) {
    cloud::refuse(fmt::format("cannot adopt the {}: {} have that name", name(), found.size()));
  }
  return Map{{"href", found.front().href}, {"name", found.front().name}};
}

}  // namespace tutti::vcloud
