#include "api/auth/throttle.hpp"

#include <algorithm>

namespace tutti::api {
namespace {

using namespace std::chrono_literals;

constexpr int free_failures = 4;
constexpr int most_doublings = 8;  ///< Of one second.

/// A success does not reset the count, or the user's own polling would do so for a guesser.
constexpr Duration memory = 15min;

}  // namespace

Duration Throttle::wait(const std::string& user, const std::string& address, Time now) const {
  const std::scoped_lock lock{mutex_};
  if (by_user_and_address_.empty()) return {};
  const auto found = by_user_and_address_.find({user, address});
  if (found == by_user_and_address_.end()) return {};
  return std::max(found->second.locked_until - now, Duration{});
}

void Throttle::note_failure(const std::string& user, const std::string& address,
                            const std::string& guess, Time now) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(by_user_and_address_,
                [&](const auto& entry) { return entry.second.last_at + memory < now; });
  Failures& failures = by_user_and_address_[{user, address}];
  if (guess == failures.last_guess) return;
  failures.last_guess = guess;
  failures.last_at = now;
  if (++failures.count <= free_failures) return;
  const int doublings = std::min(failures.count - free_failures - 1, most_doublings);
  failures.locked_until = now + 1s * (1 << doublings);
}

bool Throttle::is_locked(const std::string& user, Time now) const {
  const std::scoped_lock lock{mutex_};
  return std::ranges::any_of(by_user_and_address_, [&](const auto& entry) {
    return entry.first.first == user && now < entry.second.locked_until;
  });
}

void Throttle::unlock(const std::string& user) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(by_user_and_address_, [&](const auto& entry) { return entry.first.first == user; });
}

}  // namespace tutti::api
