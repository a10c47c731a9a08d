#include "plugins/keys/rsa.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "plugins/keys/openssl.hpp"

namespace tutti {
namespace {

using openssl::bytes_of;
using openssl::Owned;
using openssl::require;
using openssl::room_of;

/// RFC 4251's `string`.
std::string with_length(const std::string& bytes) {
  std::string field;
  for (const int shift : {24, 16, 8, 0}) field += static_cast<char>(bytes.size() >> shift);
  return field + bytes;
}

/// RFC 4251's `mpint`, which is signed and so may need a leading zero.
std::string ssh_number(const EVP_PKEY* key, const char* name) {
  BIGNUM* found = nullptr;
  require(EVP_PKEY_get_bn_param(key, name, &found) == 1, "the key has no public part");
  const Owned<BIGNUM, BN_free> number{found};
  const int size = BN_num_bits(found) / 8 + 1;
  std::string bytes(static_cast<std::size_t>(size), '\0');
  BN_bn2binpad(found, room_of(bytes), size);
  return with_length(bytes);
}

std::string block_for(const EVP_PKEY* key) {
  std::string block(static_cast<std::size_t>(EVP_PKEY_get_size(key)), '\0');
  return block;
}

}  // namespace

RsaKey::RsaKey(evp_pkey_st* key) : key_{key, EVP_PKEY_free} {}

RsaKey RsaKey::generate(unsigned bits) {
  RsaKey made{EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{bits})};
  require(made.key_ != nullptr, "cannot generate an RSA key");
  return made;
}

RsaKey RsaKey::from_pem(std::string_view pem) {
  RsaKey read{PEM_read_bio_PrivateKey(openssl::reading(pem).get(), nullptr, openssl::no_passphrase,
                                      nullptr)};
  require(read.key_ != nullptr && EVP_PKEY_is_a(read.key_.get(), "RSA") == 1,
          "this is not an RSA private key in PEM form without a passphrase");
  return read;
}

std::string RsaKey::private_pem() const {
  const openssl::Stream stream{BIO_new(BIO_s_mem())};
  require(PEM_write_bio_PrivateKey_traditional(stream.get(), key_.get(), nullptr, nullptr, 0,
                                               nullptr, nullptr) == 1,
          "cannot write the key");
  std::string pem(BIO_ctrl_pending(stream.get()), '\0');
  BIO_read(stream.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

std::string RsaKey::openssh_public() const {
  const std::string blob = with_length("ssh-rsa") + ssh_number(key_.get(), OSSL_PKEY_PARAM_RSA_E) +
                           ssh_number(key_.get(), OSSL_PKEY_PARAM_RSA_N);
  std::string text(blob.size() * 2, '\0');
  const int size = EVP_EncodeBlock(room_of(text), bytes_of(blob), static_cast<int>(blob.size()));
  return "ssh-rsa " + text.substr(0, static_cast<std::size_t>(size));
}

std::string RsaKey::sign_sha256(std::string_view bytes) const {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> signer{EVP_MD_CTX_new()};
  std::string signature = block_for(key_.get());
  std::size_t size = signature.size();
  require(EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, key_.get()) == 1 &&
              EVP_DigestSign(signer.get(), room_of(signature), &size, bytes_of(bytes),
                             bytes.size()) == 1,
          "cannot sign with the key");
  return signature;
}

std::string RsaKey::decrypt(std::string_view bytes) const {
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context{EVP_PKEY_CTX_new(key_.get(), nullptr)};
  std::string plain = block_for(key_.get());
  std::size_t size = plain.size();
  require(EVP_PKEY_decrypt_init(context.get()) == 1 &&
              EVP_PKEY_decrypt(context.get(), room_of(plain), &size, bytes_of(bytes),
                               bytes.size()) == 1,
          "the key does not decrypt this");
  plain.resize(size);
  return plain;
}

}  // namespace tutti
