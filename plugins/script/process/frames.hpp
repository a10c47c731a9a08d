#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/file_descriptor.hpp"

// How Tutti, its runner and `ctx` talk. `ctx` starts thousands of times, so this needs no library.

namespace tutti {

/// One message: fields of any bytes. The first says what it is.
using Frame = std::vector<std::string>;

[[nodiscard]] std::string encode(const Frame& frame);

/// The field as a number; zero if it is absent or none.
[[nodiscard]] std::int64_t number_at(const Frame& frame, std::size_t position);

/// Gathers bytes until they make frames.
class FrameReader {
 public:
  enum class Received { data, nothing_yet, end };

  /// Reads once. An error is the end; a timeout is nothing yet.
  Received receive(int socket);
  void add(std::string_view bytes);

  [[nodiscard]] std::optional<Frame> next();
  [[nodiscard]] std::size_t buffered() const { return buffer_.size() - taken_; }

 private:
  std::string buffer_;
  std::size_t taken_ = 0;
};

/// False if the peer has gone, or the socket's timeout has passed.
bool send_frame(int socket, const Frame& frame);

/// Limits each later wait to send or receive.
void set_socket_timeout(int socket, double seconds);

// Unix sockets. An address that begins with `@` is no file. A failure gives nothing, and sets
// errno.
[[nodiscard]] FileDescriptor connect_to(std::string_view address);
[[nodiscard]] FileDescriptor listen_on(std::string_view address);  ///< Accepting does not block.

}  // namespace tutti
