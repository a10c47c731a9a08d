#pragma once

#include <memory>
#include <mutex>

#include "core/files.hpp"

struct ssl_ctx_st;

namespace tutti::http {

/// A server's certificate chain and key, from PEM files. For any thread.
class TlsIdentity {
 public:
  /// Throws Error, which names the file at fault.
  TlsIdentity(Path certificate_file, Path key_file);

  /// Reads the files again, for the connections to come. If that throws, nothing has changed.
  void reload();

  /// OpenSSL's SSL_CTX.
  [[nodiscard]] std::shared_ptr<ssl_ctx_st> context() const;

 private:
  Path certificate_file_;
  Path key_file_;
  mutable std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace tutti::http
