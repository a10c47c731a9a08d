#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tutti::api {

/// Argon2id, with its salt and costs, as text.
[[nodiscard]] std::string hash_password(std::string_view password);

/// Takes the same time wherever they differ.
[[nodiscard]] bool same_secret(std::string_view left, std::string_view right);

/// Argon2id is slow on purpose, and clients send their password with every request. So a right one
/// is remembered for a minute, as a keyed digest. Any thread may call it.
class PasswordChecker {
 public:
  PasswordChecker();

  /// An empty `hash` is an unknown user's: it matches nothing, in the same time.
  [[nodiscard]] bool matches(std::string_view password, const std::string& hash);

 private:
  struct Remembered {
    std::string digest;
    std::chrono::steady_clock::time_point until;
  };

  [[nodiscard]] bool remembers(const std::string& hash, const std::string& digest);

  const std::string key_;
  std::mutex hashing_;  ///< One at a time bounds the memory and CPU that strangers can take.
  std::mutex mutex_;    ///< Guards the map.
  std::unordered_map<std::string, Remembered> by_hash_;
};

}  // namespace tutti::api
