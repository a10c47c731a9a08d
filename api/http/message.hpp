#pragma once

#include <functional>
#include <string>

#include "core/ordered_map.hpp"

// Plain requests and responses. Only the server knows the HTTP library, and the command line calls
// the router with these directly.

namespace tutti::http {

/// Names are in lower case.
using Headers = OrderedMap<std::string>;

struct Request {
  std::string method;
  std::string target;  ///< As sent: "/api/v3.1/events?_size=10".
  Headers headers;
  std::string body;
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

/// May block, and may be called from several threads at once.
using Handler = std::function<Response(const Request&)>;

}  // namespace tutti::http
