#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/ordered_map.hpp"

// Plain requests and responses. Only the server knows the HTTP library, and the command line calls
// the router with these directly.

namespace tutti::http {

/// Names are in lower case.
using Headers = OrderedMap<std::string>;

/// A request's bytes, whether they lie in memory or in a mapped file. Copies share them.
class Body {
 public:
  Body() = default;
  Body(const char* text) : Body{std::string{text}} {}
  Body(std::string text) {
    auto kept = std::make_shared<const std::string>(std::move(text));
    bytes_ = *kept;
    owner_ = std::move(kept);
  }
  Body(std::string_view bytes, std::shared_ptr<const void> owner)
      : bytes_{bytes}, owner_{std::move(owner)} {}

  operator std::string_view() const { return bytes_; }
  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

 private:
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
};

struct Request {
  std::string method;
  std::string target;  ///< As sent: "/api/v3.1/events?_size=10".
  Headers headers;
  Body body;
  std::string peer;     ///< The IP address that it came from; empty within the process.
  bool secure = false;  ///< Whether it came over TLS.
};

/// Says that a response is one piece of a stream. The server gets the next by handling the same
/// request anew, so a stream has no state but this, and its credentials are checked for every
/// piece. Any answer but another piece ends the stream.
struct Sequel {
  std::string last_event_id;  ///< For the next request's header of that name.
  bool is_ready = false;      ///< Otherwise the server first waits for news.
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
  std::optional<Sequel> sequel;
};

/// May block, and may be called from several threads at once.
using Handler = std::function<Response(const Request&)>;

}  // namespace tutti::http
