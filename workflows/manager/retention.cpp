#include "workflows/manager/retention.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/log.hpp"
#include "core/pause.hpp"
#include "storage/expiry.hpp"
#include "storage/store.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

constexpr Duration between_transactions = 10ms;

std::optional<Duration> shorter(std::optional<Duration> one, std::optional<Duration> other) {
  if (one && other) return std::min(one, other);
  return one ? one : other;
}

void sweep(Store& store, const RetentionSettings& ages, const std::stop_token& stop) {
  const auto may_go_on = [&] { return pause_unless_stopped(between_transactions, stop); };
  auto expiry = store.part<Expiry>();
  const Time now = current_time();

  const auto trim_events = [&](Duration age, Expiry::Scope scope) {
    for (std::optional<Key> next = 0; next && may_go_on();) {
      next = expiry.trim_events(now - age, scope, *next);
    }
  };

  if (ages.events) trim_events(*ages.events, Expiry::Scope::all);
  // Events go first, so that no execution takes a great many along in one transaction.
  if (ages.executions) trim_events(*ages.executions, Expiry::Scope::deletable);
  Reach all;
  all.everywhere = true;
  while (ages.executions && may_go_on()) {
    const Strings ids = expiry.executions(now - *ages.executions);
    if (ids.empty() || store.executions.remove(all, {.filters = {{"id", ids}}}) == 0) break;
  }
  while (ages.audit && may_go_on()) {
    if (!expiry.trim_audit(now - *ages.audit)) break;
  }
}

}  // namespace

Retention::Retention(Store& store, const RetentionSettings& settings) {
  const auto shortest = shorter(shorter(settings.events, settings.executions), settings.audit);
  if (!shortest) return;
  const Duration between_sweeps = std::clamp<Duration>(*shortest / 10, 1s, 1h);
  thread_ = std::jthread{[&store, settings, between_sweeps](const std::stop_token& stop) {
    do {
      try {
        sweep(store, settings, stop);
      } catch (const std::exception& error) {
        log(LogLevel::warning, fmt::format("old history was not deleted: {}", error.what()));
      }
    } while (pause_unless_stopped(between_sweeps, stop));
  }};
}

}  // namespace tutti
