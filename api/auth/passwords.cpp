#include "api/auth/passwords.hpp"

#include <array>

#include <sodium.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/random.hpp"

namespace tutti::api {
namespace {

constexpr unsigned passes = 2;
constexpr std::size_t memory = std::size_t{19} << 20;

}  // namespace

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

PasswordChecker::PasswordChecker() : key_{random_text(64)} {}

bool PasswordChecker::matches(std::string_view password, const std::string& hash) {
  const std::string digest = sha256_hex(key_ + std::string{password});
  if (remembers(hash, digest)) return true;

  const std::lock_guard turn{hashing_};
  if (remembers(hash, digest)) return true;  // from a request that had its turn before
  if (hash.empty()) {
    static_cast<void>(hash_password(password));
    return false;
  }
  if (crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) != 0) {
    return false;
  }
  const std::lock_guard lock{mutex_};
  by_hash_[hash] = {digest, std::chrono::steady_clock::now() + std::chrono::minutes{1}};
  return true;
}

bool PasswordChecker::remembers(const std::string& hash, const std::string& digest) {
  const std::lock_guard lock{mutex_};
  const auto found = by_hash_.find(hash);
  return found != by_hash_.end() && std::chrono::steady_clock::now() < found->second.until &&
         same_secret(found->second.digest, digest);
}

}  // namespace tutti::api
