#include "storage/cipher.hpp"

#include <utility>

#include <sodium.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/value_path.hpp"

namespace tutti {
namespace {

// A sealed value is a random nonce, then the box: a tag and the encrypted text.
constexpr std::size_t nonce_size = crypto_secretbox_NONCEBYTES;
static_assert(Cipher::overhead == nonce_size + crypto_secretbox_MACBYTES);

unsigned char* bytes_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

Cipher::Cipher(std::string_view key) {
  if (sodium_init() < 0) throw unavailable("libsodium cannot start");
  std::size_t size = 0;
  const int result =
      sodium_hex2bin(key_.data(), key_.size(), key.data(), key.size(), nullptr, &size, nullptr);
  if (result != 0 || size != key_.size()) {
    throw invalid("the secret key must be 64 hexadecimal digits");
  }
}

std::string Cipher::new_key() {
  return random_text(64, "0123456789abcdef");
}

std::string Cipher::seal(std::string_view plain) const {
  std::string sealed(overhead + plain.size(), '\0');
  unsigned char* nonce = bytes_of(sealed);
  randombytes_buf(nonce, nonce_size);
  crypto_secretbox_easy(nonce + nonce_size, bytes_of(plain), plain.size(), nonce, key_.data());
  return sealed;
}

std::optional<std::string> Cipher::try_open(std::string_view sealed) const {
  if (sealed.size() < overhead) return std::nullopt;
  std::string plain(sealed.size() - overhead, '\0');
  const std::string_view box = sealed.substr(nonce_size);
  const int result = crypto_secretbox_open_easy(bytes_of(plain), bytes_of(box), box.size(),
                                                bytes_of(sealed), key_.data());
  if (result != 0) return std::nullopt;
  return plain;
}

std::string Cipher::open(std::string_view sealed) const {
  std::optional<std::string> plain = try_open(sealed);
  if (!plain) throw unavailable("a stored value cannot be decrypted: the database is damaged");
  return std::move(*plain);
}

std::string_view Cipher::nonce_of(std::string_view sealed) {
  return sealed.substr(0, nonce_size);
}

std::string Cipher::seal_value(const Value& value) const {
  return seal(stored_json(value));
}

Value Cipher::open_value(std::string_view sealed) const {
  return parse_json(open(sealed));
}

std::string stored_json(const Value& value) {
  if (depth_of(value) > max_json_depth) throw invalid("a value is nested too deeply to be stored");
  return to_json(value);
}

}  // namespace tutti
