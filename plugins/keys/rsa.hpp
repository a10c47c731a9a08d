#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace tutti {

/// A private RSA key. Its functions throw Error, which never quotes the key.
class RsaKey {
 public:
  [[nodiscard]] static RsaKey generate(unsigned bits = 2048);

  /// PKCS #1 or PKCS #8, without a passphrase.
  [[nodiscard]] static RsaKey from_pem(std::string_view pem);

  /// PKCS #1, "BEGIN RSA PRIVATE KEY", which every SSH client reads.
  [[nodiscard]] std::string private_pem() const;

  /// "ssh-rsa AAAA...", without a comment.
  [[nodiscard]] std::string openssh_public() const;

  // Both pad as PKCS #1 v1.5 does.
  [[nodiscard]] std::string sign_sha256(std::string_view bytes) const;
  [[nodiscard]] std::string decrypt(std::string_view bytes) const;

 private:
  explicit RsaKey(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace tutti
