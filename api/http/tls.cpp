#include "api/http/tls.hpp"

#include <utility>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "core/error.hpp"

namespace tutti::http {
namespace {

Error unusable(const Path& file, std::string_view why) {
  const char* const detail = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return invalid(fmt::format("cannot use {} for TLS: {}{}", file.string(), why,
                             detail != nullptr ? fmt::format(" ({})", detail) : ""));
}

}  // namespace

TlsIdentity::TlsIdentity(Path certificate_file, Path key_file)
    : certificate_file_{std::move(certificate_file)}, key_file_{std::move(key_file)} {
  reload();
}

void TlsIdentity::reload() {
  // We say better than OpenSSL why a file cannot be read.
  for (const Path& file : {certificate_file_, key_file_})
    static_cast<void>(read_file(file, 1 << 20));

  std::shared_ptr<SSL_CTX> context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  SSL_CTX* const raw = context.get();
  if (raw == nullptr) throw unusable(certificate_file_, "OpenSSL does not start");
  SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(raw, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(raw, SSL_OP_NO_RENEGOTIATION);
  // Otherwise OpenSSL would ask the terminal.
  SSL_CTX_set_default_passwd_cb(raw, [](char*, int, int, void*) { return -1; });

  if (SSL_CTX_use_certificate_chain_file(raw, certificate_file_.c_str()) != 1) {
    throw unusable(certificate_file_, "it must hold certificates in PEM form");
  }
  if (SSL_CTX_use_PrivateKey_file(raw, key_file_.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(raw) != 1) {
    throw unusable(key_file_, "it must hold the certificate's key in PEM form, with no passphrase");
  }
  const std::scoped_lock lock{mutex_};
  context_ = std::move(context);
}

std::shared_ptr<ssl_ctx_st> TlsIdentity::context() const {
  const std::scoped_lock lock{mutex_};
  return context_;
}

}  // namespace tutti::http
