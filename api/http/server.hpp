#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "api/http/cors.hpp"
#include "api/http/limits.hpp"
#include "api/http/message.hpp"
#include "api/http/meter.hpp"
#include "api/http/tls.hpp"
#include "core/files.hpp"

namespace tutti::http {

struct ServerOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;            ///< 0 takes any free one.
  std::shared_ptr<TlsIdentity> tls;  ///< Optional.
  /// Whether an address that is not loopback may be served without TLS.
  bool allow_plain_http = false;
  Cors cors;
  Limits limits;
  Path spool_folder = "/tmp";
  std::shared_ptr<Meter> meter = std::make_shared<Meter>();
};

/// Sees a request without its body, and refuses it by throwing Error. May block.
using Gate = std::function<void(const Request& head)>;

/// An HTTP/1.1 server. One thread does all the I/O, and a pool runs the handlers, so a handler that
/// waits holds nobody else up. A stream holds no thread between its pieces.
class Server {
 public:
  /// Answers from now on. Throws Error if it cannot listen.
  Server(ServerOptions options, Handler handler, Gate gate);
  /// Lets the handlers that are running answer first.
  ~Server();

  [[nodiscard]] std::uint16_t port() const;

  /// Streams may have more to say. Never blocks.
  void announce_news();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace tutti::http
