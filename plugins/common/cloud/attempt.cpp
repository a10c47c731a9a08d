#include "plugins/common/cloud/attempt.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti::cloud {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_pause = 100ms;
constexpr Duration longest_back_off = 30s;
constexpr Duration least_patience = 5min;

/// Named by the operation and not by its key, so that a later execution replaces what a cancelled
/// one left.
std::string notes_property(OperationContext& context) {
  const OperationInfo& operation = context.operation();
  std::string name = "_unfinished:" + operation.name;
  if (context.target() != nullptr) {
    name += ":" + (operation.side == "target" ? context.source() : context.target())->id();
  }
  return name;
}

/// Pausing for a share of the time so far makes a wait at most that share longer than it had to be.
Duration next_pause(Duration so_far, int divisor, Duration longest) {
  return std::max(std::min(so_far / divisor, longest), shortest_pause);
}

InstanceContext& end_of_relationship(const OperationContext& context, InstanceContext* end) {
  if (end != nullptr) return *end;
  refuse(fmt::format("'{}' is an operation of a relationship, not of a node",
                     context.operation().task));
}

void restart_clocks(Map& notes) {
  notes.erase_if([](const Map::Entry& note) {
    return note.first == "due" || note.first == "trouble " || note.first.starts_with("waiting ");
  });
}

}  // namespace

Attempt::Attempt(OperationContext& operation_context, const Settings& plugin_settings)
    : context{operation_context},
      settings{plugin_settings},
      host{context, settings},
      notes_property_{notes_property(context)} {
  const Value& stored = context.instance().runtime_properties().get(notes_property_);
  if (stored["key"] == context.operation().idempotency_key && stored["notes"].is_map()) {
    notes_ = stored["notes"].as_map();
  }
  // Time in which nobody asked, as between a cancel and its resume, is no time spent waiting.
  const Value& due = note("due");
  if (due.is_integer() && current_time() - Time{Duration{due.as_integer()}} > least_patience)
    restart_clocks(notes_);
}

const Value& Attempt::input(std::string_view name) const {
  return context.inputs().get(name);
}

InstanceContext& Attempt::source() const {
  return end_of_relationship(context, context.source());
}

InstanceContext& Attempt::target() const {
  return end_of_relationship(context, context.target());
}

void Attempt::wait_for(const std::string& what, const Pace& pace) {
  const OperationInfo& operation = context.operation();
  const Duration interval = pace.interval.value_or(operation.retry_interval);
  std::optional<Duration> patience = pace.patience;
  if (!patience && operation.max_retries >= 0) {
    patience = std::max(from_seconds(to_seconds(interval) * operation.max_retries), least_patience);
  }
  const Duration so_far = time_spent("waiting", what);
  if (patience && so_far > *patience) {
    refuse(fmt::format("gave up after waiting {} for {}", format_duration(so_far), what));
  }
  throw Interruption{Outcome::pending("waiting for " + what, next_pause(so_far, 4, interval))};
}

void Attempt::back_off(const std::string& trouble, Duration patience,
                       std::optional<Duration> delay) {
  const Duration so_far = time_spent("trouble", "");
  if (so_far >= patience) throw Interruption{Outcome::failed(trouble, delay)};
  troubled_ = true;
  const Duration pause = std::max(next_pause(so_far, 2, longest_back_off), delay.value_or(0s));
  throw Interruption{Outcome::pending(trouble, pause), true};
}

Duration Attempt::time_spent(const std::string& kind, const std::string& reason) {
  const std::string name = fmt::format("{} {}", kind, reason);
  const Time now = current_time();
  if (const Value& since = note(name); since.is_integer()) {
    return now - Time{Duration{since.as_integer()}};
  }
  notes_.set(name, now.time_since_epoch().count());
  return {};
}

const Value& Attempt::note(std::string_view name) const {
  return notes_.get(name);
}

void Attempt::set_note(const std::string& name, Value value) {
  if (value.is_null()) {
    notes_.erase(name);
  } else {
    notes_.set(name, std::move(value));
  }
  write_notes();
  context.checkpoint();
}

Value Attempt::once(const std::string& name, const std::function<Value()>& step) {
  if (note(name).is_null()) set_note(name, Map{{"result", step()}});
  return note(name)["result"];
}

void Attempt::do_once(const std::string& name, const std::function<void()>& step) {
  once(name, [&] {
    step();
    return Value{};
  });
}

void Attempt::warn(const std::string& message) {
  do_once(message, [&] { context.log(LogLevel::warning, message); });
}

void Attempt::finish(const Outcome& outcome) {
  if (!troubled_) notes_.erase("trouble ");
  if (outcome.kind == Outcome::Kind::done) notes_ = {};
  // An operation that is resumed after it gave up starts its waits afresh.
  if (outcome.kind == Outcome::Kind::fatal) restart_clocks(notes_);
  if (outcome.kind == Outcome::Kind::pending) {
    notes_.set("due", (current_time() + outcome.delay.value_or(0s)).time_since_epoch().count());
  }
  write_notes();
}

void Attempt::write_notes() {
  InstanceContext& instance = context.instance();
  Value wanted;
  if (!notes_.empty())
    wanted = Map{{"key", context.operation().idempotency_key}, {"notes", notes_}};
  if (instance.runtime_properties().get(notes_property_) == wanted) return;
  instance.change_runtime_property({notes_property_},
                                   wanted.is_null() ? std::nullopt : std::optional{wanted});
}

Executor executor(Settings settings, Operation operation) {
  return [settings = std::move(settings),
          operation = std::move(operation)](OperationContext& context) {
    Attempt attempt{context, settings};
    Outcome outcome;
    try {
      outcome = Outcome::done(operation(attempt));
    } catch (Interruption& interruption) {
      outcome = std::move(interruption.outcome);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::unavailable) {
        attempt.finish(Outcome::failed(error.what()));
        throw;  // The scheduler tells a failing store from the rest.
      }
      outcome = Outcome::fatal(error.what());
    }
    attempt.finish(outcome);
    return outcome;
  };
}

Executor action(Settings settings, std::function<void(Attempt&)> operation) {
  return executor(std::move(settings), [operation = std::move(operation)](Attempt& attempt) {
    operation(attempt);
    return Value{};
  });
}

bool has_type(const Strings& hierarchy, std::string_view type) {
  return std::ranges::any_of(hierarchy,
                             [&](const std::string& each) { return each.ends_with(type); });
}

void refuse(const std::string& cause) {
  throw invalid(cause);
}

}  // namespace tutti::cloud
