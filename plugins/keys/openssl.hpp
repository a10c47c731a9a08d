#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <openssl/bio.h>
#include <openssl/err.h>

#include "core/error.hpp"

// What the sources of this folder share.

namespace tutti::openssl {

template <typename T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;
using Stream = Owned<BIO, BIO_free>;

/// Also empties the thread's queue of errors, which libcurl would take for its own.
inline void require(bool succeeded, const char* problem) {
  ERR_clear_error();
  if (!succeeded) throw invalid(problem);
}

[[nodiscard]] inline Stream reading(std::string_view bytes) {
  return Stream{BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size()))};
}

[[nodiscard]] inline const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

[[nodiscard]] inline unsigned char* room_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

/// Without it, OpenSSL would ask on the terminal.
inline int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

}  // namespace tutti::openssl
