#include "plugins/keys/certificates.hpp"

#include <ctime>

#include <openssl/pem.h>
#include <openssl/x509.h>

#include "plugins/keys/openssl.hpp"

namespace tutti {

std::optional<Time> earliest_expiry(std::string_view pem) {
  const openssl::Stream stream = openssl::reading(pem);
  std::optional<Time> earliest;
  while (const openssl::Owned<X509, X509_free> certificate{
      PEM_read_bio_X509(stream.get(), nullptr, openssl::no_passphrase, nullptr)}) {
    std::tm parts{};
    if (ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &parts) != 1) continue;
    const Time expiry{std::chrono::seconds{timegm(&parts)}};
    if (!earliest || expiry < *earliest) earliest = expiry;
  }
  ERR_clear_error();
  return earliest;
}

}  // namespace tutti
