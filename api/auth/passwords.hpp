#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "api/auth/throttle.hpp"
#include "core/error.hpp"

namespace tutti::api {

/// "User unauthorized: CAUSE", which is how Cloudify's clients expect it to begin.
[[nodiscard]] Error unauthorized(std::string_view cause);

/// Argon2id, with its salt and costs, as text.
[[nodiscard]] std::string hash_password(std::string_view password);

/// Takes the same time wherever they differ.
[[nodiscard]] bool same_secret(std::string_view left, std::string_view right);

/// Stands for a secret in this process's memory, and is of no use outside it.
[[nodiscard]] std::string fingerprint(std::string_view secret);

/// Argon2id is slow on purpose, and clients send their password with every request. So a right one
/// is remembered, by its fingerprint, until it has not been used for a minute. Any thread may call
/// it.
class PasswordChecker {
 public:
  struct Attempt {
    std::string user;
    std::string password;
    std::string address;
  };

  /// Throws Error unless the password is right. An empty `hash` is an unknown user's: it matches
  /// nothing, in the same time.
  void check(const Attempt& attempt, const std::string& hash);

  /// Throws Error while there have been too many failures. Then not even the right password may be
  /// told from a wrong one.
  void require_unlocked(const std::string& user, const std::string& address) const;

  Throttle throttle;

 private:
  struct Remembered {
    std::string fingerprint;
    std::chrono::steady_clock::time_point until;
  };

  [[nodiscard]] bool remembers(const std::string& hash, const std::string& guess);

  std::mutex hashing_;  ///< One at a time bounds the memory and CPU that strangers can take.
  std::mutex mutex_;    ///< Guards the map.
  std::unordered_map<std::string, Remembered> by_hash_;
};

}  // namespace tutti::api
