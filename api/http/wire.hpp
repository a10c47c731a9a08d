#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/http/limits.hpp"
#include "api/http/message.hpp"
#include "core/files.hpp"

// HTTP/1.1 as bytes. Nothing here touches a socket.

namespace tutti::http {

/// Reads one request.
class RequestReader {
 public:
  /// Both must outlive this.
  RequestReader(const Limits& limits, const Path& spool_folder);
  ~RequestReader();

  /// Takes what it can from the front of `bytes`, but never a head and its body in one call. False
  /// if it needs more bytes first. Throws Error for what is malformed or too large.
  bool take(std::string& bytes);

  [[nodiscard]] bool has_head() const;
  [[nodiscard]] bool is_done() const;

  /// As much of it as has been read. The body comes last.
  [[nodiscard]] Request& request();

  // Once it has the head.
  [[nodiscard]] std::optional<std::uint64_t> body_size() const;  ///< Nothing if it is chunked.
  [[nodiscard]] bool keeps_alive() const;
  [[nodiscard]] bool understands_chunks() const;

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// The status line and the headers. A response that has no sequel gets its length.
[[nodiscard]] std::string response_head(const Response& response);

/// `bytes` in the chunked encoding, where an empty chunk is the last.
[[nodiscard]] std::string as_chunk(std::string_view bytes);

}  // namespace tutti::http
