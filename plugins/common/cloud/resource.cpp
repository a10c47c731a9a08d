#include "plugins/common/cloud/resource.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/random.hpp"

namespace tutti::cloud {
namespace {

using Adoption = Resource::Adoption;

constexpr int requests_for_one_retry = 6;

InstanceContext& owner_of(Attempt& attempt, Resource& resource) {
  return resource.owner() != nullptr ? *resource.owner() : attempt.context.instance();
}

/// What an instance remembers of how it came by its resource. It outlives the execution, so that an
/// uninstall finds what a cancelled install had asked for.
struct Ledger {
  std::string mark;
  /// Requests whose reply was not recorded. Each may have made something, or may yet.
  std::int64_t unanswered = 0;
  /// When a search first failed to find the latest of them; zero until then. It counts from here
  /// and not from the request, which may have hung for minutes.
  Time missed_at;
  bool recorded = false;
  bool adopted = false;

  static Ledger of(InstanceContext& instance, Resource& resource) {
    const Value& stored = instance.runtime_properties().get(resource.ledger_property());
    const auto number = [&](const char* name) {
      return stored[name].is_integer() ? stored[name].as_integer() : 0;
    };
    return {.mark = stored["mark"].is_string() ? stored["mark"].as_string() : "",
            .unanswered = number("unanswered"),
            .missed_at = Time{Duration{number("missed_at")}},
            .recorded = stored["recorded"].truthy(),
            .adopted = stored["adopted"].truthy()};
  }

  void save(Attempt& attempt, Resource& resource) const {
    Map stored{{"recorded", recorded}, {"adopted", adopted}};
    if (!mark.empty()) stored.set("mark", mark);
    if (unanswered > 0) {
      stored.set("unanswered", unanswered);
      stored.set("missed_at", missed_at.time_since_epoch().count());
    }
    owner_of(attempt, resource).change_runtime_property({resource.ledger_property()}, stored);
    attempt.context.checkpoint();
  }
};

/// The operator may know better how slow the clouds are.
Duration settling_time(Resource& resource) {
  const Duration usual = resource.settling_time();
  const char* chosen = std::getenv("TUTTI_CLOUD_SETTLING_TIME");
  const double seconds = chosen == nullptr ? 0 : std::strtod(chosen, nullptr);
  return seconds > 0 && usual > Duration{} ? from_seconds(seconds) : usual;
}

void let_requests_settle(Attempt& attempt, Resource& resource, Ledger& ledger) {
  if (ledger.missed_at == Time{}) {
    ledger.missed_at = current_time();
    ledger.save(attempt, resource);
  }
  if (current_time() - ledger.missed_at < settling_time(resource)) {
    attempt.wait_for(fmt::format("the outcome of an earlier request for {}", resource.name()));
  }
}

std::optional<Value> adopt(Attempt& attempt, Resource& resource, Ledger& ledger) {
  const Adoption adoption = resource.adoption();
  if (adoption == Adoption::never) return std::nullopt;
  std::optional<Value> existing = resource.find_existing();
  if (existing) {
    resource.record(*existing, true);
    ledger.recorded = ledger.adopted = true;
    ledger.save(attempt, resource);
  } else if (adoption == Adoption::always) {
    refuse(fmt::format("the existing {} was not found", resource.name()));
  }
  return existing;
}

/// What earlier requests made, if they did. Should there be two, only one is kept.
std::optional<Value> recover(Attempt& attempt, Resource& resource, Ledger& ledger) {
  const List found = resource.find_marked(ledger.mark);
  if (found.empty()) {
    let_requests_settle(attempt, resource, ledger);
    return std::nullopt;
  }
  for (std::size_t twin = 1; twin < found.size(); ++twin) resource.send_delete(found[twin]);
  return found.front();
}

Value request(Attempt& attempt, Resource& resource, Ledger& ledger) {
  const Ledger before = ledger;
  const int changes_before = attempt.possible_changes;
  const auto take_back_if_unsent = [&] {
    if (attempt.possible_changes == changes_before) before.save(attempt, resource);
  };
  if (ledger.mark.empty()) ledger.mark = random_uuid();
  ++ledger.unanswered;
  ledger.missed_at = {};
  ledger.save(attempt, resource);
  try {
    Value made = resource.send_create(ledger.mark);
    ledger.missed_at = before.missed_at;
    return made;
  } catch (Interruption& interruption) {
    take_back_if_unsent();
    // The waits between them would hide from `back_off` that every request fails.
    if (interruption.by_trouble && ledger.unanswered % requests_for_one_retry == 0) {
      interruption.outcome = Outcome::failed(interruption.outcome.message);
    }
    throw;
  } catch (const Error&) {
    take_back_if_unsent();
    throw;
  }
}

}  // namespace

Value obtain(Attempt& attempt, Resource& resource) {
  Ledger ledger = Ledger::of(owner_of(attempt, resource), resource);
  if (ledger.recorded) {
    if (std::optional<Value> object = resource.read()) return std::move(*object);
    if (!attempt.note(resource.ledger_property()).is_null()) {
      attempt.set_note(resource.ledger_property(), {});  // A resume makes it again.
      refuse(fmt::format("{} disappeared while it was being created", resource.name()));
    }
    resource.forget();
    ledger.recorded = ledger.adopted = false;
    if (ledger.unanswered == 0) ledger = {};
  }
  // Our own come first: one that we made under the name to adopt is not somebody else's.
  std::optional<Value> object;
  if (ledger.unanswered > 0) object = recover(attempt, resource, ledger);
  if (!object) {
    if (std::optional<Value> existing = adopt(attempt, resource, ledger))
      return std::move(*existing);
    object = request(attempt, resource, ledger);
  }
  --ledger.unanswered;
  ledger.recorded = true;
  resource.record(*object, false);
  ledger.save(attempt, resource);
  return std::move(*object);
}

Value create(Attempt& attempt, Resource& resource) {
  Value object = obtain(attempt, resource);
  if (is_adopted(owner_of(attempt, resource), resource)) return object;
  if (resource.is_ready(object)) {
    resource.record(object, false);
    return object;
  }
  // Without this, something that the cloud drops again each time would be made for ever.
  const std::string waiting = resource.ledger_property();
  if (attempt.note(waiting).is_null()) attempt.set_note(waiting, true);
  attempt.wait_for(resource.name() + " to be ready", resource.pace());
}

Value await_ready(Attempt& attempt, Resource& resource) {
  std::optional<Value> object = resource.read();
  if (!object) refuse(resource.name() + " does not exist");
  if (!resource.is_ready(*object)) {
    attempt.wait_for(resource.name() + " to be ready", resource.pace());
  }
  return std::move(*object);
}

void destroy(Attempt& attempt, Resource& resource) {
  InstanceContext& instance = owner_of(attempt, resource);
  Ledger ledger = Ledger::of(instance, resource);
  const std::string gone = resource.name() + " to be deleted";
  if (!is_adopted(instance, resource)) {
    if (const std::optional<Value> object = resource.read()) {
      resource.send_delete(*object);
      if (resource.read()) attempt.wait_for(gone, resource.pace());
    }
  }
  if (ledger.unanswered > 0) {
    const List strays = resource.find_marked(ledger.mark);
    for (const Value& stray : strays) resource.send_delete(stray);
    if (!strays.empty()) attempt.wait_for(gone, resource.pace());
    let_requests_settle(attempt, resource, ledger);
  }
  resource.forget();
  instance.change_runtime_property({resource.ledger_property()}, std::nullopt);
}

bool is_adopted(InstanceContext& instance, Resource& resource) {
  const Ledger ledger = Ledger::of(instance, resource);
  // Without a record of our own, only the blueprint can say whose the thing is.
  return ledger.recorded ? ledger.adopted : resource.adoption() != Adoption::never;
}

Value check(Resource& resource) {
  std::optional<Value> object = resource.read();
  if (!object) refuse(resource.name() + " does not exist");
  if (!resource.is_ready(*object)) refuse(resource.name() + " is not ready");
  return std::move(*object);
}

}  // namespace tutti::cloud
