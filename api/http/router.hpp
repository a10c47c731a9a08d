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

  struct Route {
    std::string method;
    std::string path;  ///< Without the prefix: "/deployments/{id}".
    Strings segments;
    Action action;
  };

  struct Match {
    const Route* route = nullptr;      ///< Null if none takes this method at this path.
    OrderedMap<std::string> segments;  ///< What stands for each `{name}`.
    Query query;
    std::string path;  ///< As sent.
    Strings allowed;   ///< Without a route: the methods that the path does take.
  };

  /// Paths that do not begin with `prefix` are not found.
  explicit Router(std::string_view prefix);

  /// `path` follows the prefix, and any of its segments may be a `{name}`. Of the routes that fit a
  /// request, the one with a literal segment furthest left wins. A GET serves HEAD too.
  void add(std::string method, std::string_view path, Action action);

  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }

  /// Throws Error for a target that is malformed.
  [[nodiscard]] Match match(const Request& request) const;

  /// Throws Error for a path that has no route, and whatever the action throws.
  [[nodiscard]] Response run(Match match, const Request& request, const Caller& caller) const;

  [[nodiscard]] Response route(const Request& request, const Caller& caller) const {
    return run(match(request), request, caller);
  }

 private:
  std::string prefix_;
  std::vector<Route> routes_;
};

/// Undoes percent-encoding. Text that is not validly encoded is returned as it is.
[[nodiscard]] std::string percent_decode(std::string_view text);

}  // namespace tutti::http
