#pragma once

#include <optional>

#include "api/http/message.hpp"
#include "core/value.hpp"

namespace tutti::http {

/// Which other sites' pages may call us. They must send credentials in a header: a browser is never
/// told that it may send its cookies.
class Cors {
 public:
  Cors() = default;
  /// Each is "https://host[:port]", or "*" for all. Throws Error for anything else.
  explicit Cors(const Strings& origins);

  /// The answer to a browser's question, if this is one and its origin is listed.
  [[nodiscard]] std::optional<Response> preflight(const Request& request) const;

  void add_headers(const Request& request, Response& response) const;

 private:
  [[nodiscard]] bool allows(const Request& request) const;

  Strings origins_;
};

}  // namespace tutti::http
