#include "api/auth/passwords.hpp"

#include <array>

#include <sodium.h>

#include <fmt/format.h>

#include "core/random.hpp"

namespace tutti::api {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned passes = 2;
constexpr std::size_t memory = std::size_t{19} << 20;
constexpr std::chrono::minutes remembered_for{1};

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

bool verify(std::string_view password, const std::string& hash) {
  if (hash.empty()) {
    static_cast<void>(hash_password(password));
    return false;
  }
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace

Error unauthorized(std::string_view cause) {
  return {Error::Kind::unauthorized, fmt::format("User unauthorized: {}", cause)};
}

std::string hash_password(std::string_view password) {
  std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
  if (sodium_init() < 0 || crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(),
                                                      passes, memory) != 0) {
    throw unavailable("cannot hash the password: out of memory");
  }
  return hash.data();
}

bool same_secret(std::string_view left, std::string_view right) {
  return left.size() == right.size() && sodium_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string fingerprint(std::string_view secret) {
  static const std::string key = random_text(crypto_generichash_KEYBYTES_MAX);
  std::string digest(crypto_generichash_BYTES, '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(digest.data()), digest.size(),
                     bytes_of(secret), secret.size(), bytes_of(key), key.size());
  return digest;
}

void PasswordChecker::check(const Attempt& attempt, const std::string& hash) {
  require_unlocked(attempt.user, attempt.address);
  const std::string guess = fingerprint(attempt.password);
  if (remembers(hash, guess)) return;

  const std::scoped_lock turn{hashing_};
  // The requests that had their turn before may have settled it either way.
  require_unlocked(attempt.user, attempt.address);
  if (remembers(hash, guess)) return;
  if (!verify(attempt.password, hash)) {
    throttle.note_failure(attempt.user, attempt.address, guess, current_time());
    throw unauthorized("wrong user name or password");
  }
  const std::scoped_lock lock{mutex_};
  const Clock::time_point now = Clock::now();
  std::erase_if(by_hash_, [&](const auto& entry) { return entry.second.until <= now; });
  by_hash_[hash] = {guess, now + remembered_for};
}

void PasswordChecker::require_unlocked(const std::string& user, const std::string& address) const {
  const Duration wait = throttle.wait(user, address, current_time());
  if (wait == Duration{}) return;
  throw unauthorized(fmt::format("too many wrong passwords; try again in {} s",
                                 std::chrono::ceil<std::chrono::seconds>(wait).count()));
}

bool PasswordChecker::remembers(const std::string& hash, const std::string& guess) {
  const std::scoped_lock lock{mutex_};
  const Clock::time_point now = Clock::now();
  const auto found = by_hash_.find(hash);
  if (found == by_hash_.end() || found->second.until <= now) return false;
  if (!same_secret(found->second.fingerprint, guess)) return false;
  found->second.until = now + remembered_for;
  return true;
}

}  // namespace tutti::api
