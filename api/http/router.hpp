#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/call.hpp"
#include "api/http/message.hpp"

namespace tutti::http {

/// Filled at start-up, and only read afterwards.
class Router {
 public:
  using Action = std::function<Response(const Call&)>;

  /// Paths that do not begin with `prefix` are not found.
  explicit Router(std::string_view prefix);

  /// `path` follows the prefix, and may have one `{id}` for a segment. A GET serves HEAD too.
  void add(std::string method, std::string_view path, Action action);

  /// Throws Error for a target that is malformed or has no route, and whatever the action throws.
  [[nodiscard]] Response route(const Request& request, const Caller& caller) const;

 private:
  struct Route {
    std::string method;
    Strings segments;
    Action action;
  };

  std::string prefix_;
  std::vector<Route> routes_;
};

/// Undoes percent-encoding. Text that is not validly encoded is returned as it is.
[[nodiscard]] std::string percent_decode(std::string_view text);

}  // namespace tutti::http
