#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "core/time.hpp"

namespace tutti::api {

/// Slows down the guessing of passwords. It counts for each user and address, so that a stranger
/// cannot lock a user out from everywhere. Any thread may call it.
class Throttle {
 public:
  /// How long before `address` may try a password for `user` again; zero if it may now.
  [[nodiscard]] Duration wait(const std::string& user, const std::string& address, Time now) const;

  /// `guess` tells passwords apart: a client that repeats an outdated one is not guessing.
  void note_failure(const std::string& user, const std::string& address, const std::string& guess,
                    Time now);

  /// From any address.
  [[nodiscard]] bool is_locked(const std::string& user, Time now) const;
  void unlock(const std::string& user);

 private:
  struct Failures {
    int count = 0;
    std::string last_guess;
    Time last_at;
    Time locked_until;
  };

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Failures> by_user_and_address_;
};

}  // namespace tutti::api
