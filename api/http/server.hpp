#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "api/http/message.hpp"
#include "core/time.hpp"

namespace tutti::http {

struct Limits {
  std::size_t header_size = std::size_t{64} << 10;  ///< With the request line.
  std::size_t body_size = std::size_t{256} << 20;
  /// A body that may be larger than this is not read until the gate has let its request in.
  std::size_t ungated_body_size = std::size_t{64} << 10;
  /// At the limit, the connection that has longest owed us a request makes way for a new one.
  std::size_t connections = 512;
  /// For a request to arrive, and between the pieces of a large body or of a response.
  Duration idle_time = std::chrono::seconds{60};
};

/// Sees a request without its body, and refuses it by throwing Error. May block.
using Gate = std::function<void(const Request& head)>;

/// An HTTP/1.1 server. One thread does all the I/O, and each request in progress has a thread of
/// its own, so a handler that waits holds nobody else up.
class Server {
 public:
  /// Answers from now on. Throws Error if it cannot listen.
  Server(const std::string& host, std::uint16_t port, Handler handler, Gate gate,
         const Limits& limits = {});
  /// Lets the handlers that are running answer first.
  ~Server();

  [[nodiscard]] std::uint16_t port() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace tutti::http
