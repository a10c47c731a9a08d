#include "plugins/occi/entity.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti::occi {
namespace {

std::string deletion_note(const std::string& url) {
  return "delete " + url;
}

}  // namespace

Entity::Entity(Step& step, InstanceContext& owner, std::string kind, std::string url_property)
    : step_{step}, owner_{owner}, kind_{std::move(kind)}, url_property_{std::move(url_property)} {}

std::string Entity::url() {
  return state_of(owner_).text(url_property_);
}

std::optional<Rendering> Entity::look() {
  return url().empty() ? std::nullopt : step_.client().find(url(), kind_);
}

Rendering Entity::get() {
  std::optional<Rendering> entity = look();
  if (!entity) cloud::refuse(name() + " does not exist");
  return std::move(*entity);
}

void Entity::destroy(bool waits) {
  waits_ = waits;
  cloud::destroy(step_.attempt, *this);
}

std::optional<Value> Entity::read() {
  const bool is_left_to_go = !waits_ && !step_.attempt.note(deletion_note(url())).is_null();
  if (is_left_to_go || !look()) return std::nullopt;
  return Value{url()};
}

void Entity::record(const Value& object, bool /*adopted*/) {
  owner_.change_runtime_property({url_property_}, object);
}

void Entity::forget() {
  owner_.change_runtime_property({url_property_}, std::nullopt);
}

void Entity::send_delete(const Value& object) {
  request_deletion(step_, object.as_string());
}

std::string Entity::location_in(Exchange answer) {
  const Strings locations = std::move(answer).accepted().locations;
  if (locations.size() != 1 || locations.front().ends_with('/')) {
    // The next attempt looks for it, as after a lost reply.
    throw unavailable(fmt::format("the server did not say where it made {}", name()));
  }
  return step_.client().url_of(locations.front());
}

void request_deletion(Step& step, const std::string& url) {
  step.attempt.do_once(deletion_note(url), [&] {
    Exchange answer = step.client().remove(url);
    // OpenStack says 400 of a volume that is in use.
    if (answer.status == 409 || answer.status == 400) {
      step.attempt.wait_for("a chance to delete: " + answer.summary, step.pace());
    }
    if (!answer.is_gone()) (void)std::move(answer).accepted();
  });
}

}  // namespace tutti::occi
