#include "plugins/keys/checksum.hpp"

#include <fstream>

#include <openssl/evp.h>

#include "plugins/keys/openssl.hpp"

namespace tutti {

std::string md5_of_file(const Path& path) {
  const openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> hash{EVP_MD_CTX_new()};
  openssl::require(EVP_DigestInit_ex(hash.get(), EVP_md5(), nullptr) == 1, "OpenSSL has no MD5");
  std::ifstream file{path, std::ios::binary};
  std::string piece(std::size_t{1} << 20, '\0');
  while (file) {
    file.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    EVP_DigestUpdate(hash.get(), piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) throw system_failure("read " + path.string());
  std::string digest(16, '\0');
  EVP_DigestFinal_ex(hash.get(), openssl::room_of(digest), nullptr);
  return digest;
}

}  // namespace tutti
