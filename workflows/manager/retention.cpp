#include "workflows/manager/retention.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include <fmt/format.h>

#include "core/log.hpp"
#include "storage/expiry.hpp"
#include "storage/store.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

/// False if we are to stop.
bool rest(const std::stop_token& stop, Duration duration) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

/// Events go first, so that no execution takes a great many along in one transaction.
void sweep(Store& store, Duration events_age, std::optional<Duration> executions_age,
           const std::stop_token& stop) {
  constexpr Duration between_transactions = 10ms;
  auto expiry = store.part<Expiry>();
  const Time now = current_time();
  for (std::optional<Key> next = 0; next && rest(stop, between_transactions);) {
    next = expiry.trim_events(now - events_age, *next);
  }
  Reach all;
  all.everywhere = true;
  while (executions_age && rest(stop, between_transactions)) {
    const Strings ids = expiry.executions(now - *executions_age);
    if (ids.empty() || store.executions.remove(all, {.filters = {{"id", ids}}}) == 0) break;
  }
}

}  // namespace

Retention::Retention(Store& store, const RetentionSettings& settings) {
  if (!settings.events && !settings.executions) return;
  const Duration shortest = std::min(settings.events.value_or(Duration::max()),
                                     settings.executions.value_or(Duration::max()));
  thread_ = std::jthread{[&store, settings, shortest](const std::stop_token& stop) {
    do {
      try {
        sweep(store, shortest, settings.executions, stop);
      } catch (const std::exception& error) {
        log(LogLevel::warning, fmt::format("old history was not deleted: {}", error.what()));
      }
    } while (rest(stop, std::clamp<Duration>(shortest / 10, 1s, 1h)));
  }};
}

}  // namespace tutti
