#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// Encrypts what may hold a secret before it reaches the database (XSalsa20-Poly1305).
class Cipher {
 public:
  /// What sealing adds to a text: a random nonce, and a tag.
  static constexpr std::size_t overhead = 40;

  /// Throws Error unless `key` is 64 hexadecimal digits.
  explicit Cipher(std::string_view key);

  [[nodiscard]] static std::string new_key();

  [[nodiscard]] std::string seal(std::string_view plain) const;
  /// Nothing for what was sealed under another key, or has been altered.
  [[nodiscard]] std::optional<std::string> try_open(std::string_view sealed) const;
  /// Throws Error for the same.
  [[nodiscard]] std::string open(std::string_view sealed) const;

  /// The random part of what was sealed, which tells it from all else that ever is.
  [[nodiscard]] static std::string_view nonce_of(std::string_view sealed);

  [[nodiscard]] std::string seal_value(const Value& value) const;
  [[nodiscard]] Value open_value(std::string_view sealed) const;

 private:
  std::array<unsigned char, 32> key_{};
};

/// What seal_value seals. Throws Error for a value that could not be read back.
[[nodiscard]] std::string stored_json(const Value& value);

}  // namespace tutti
