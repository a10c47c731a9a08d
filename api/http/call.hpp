#pragma once

#include <string>

#include "api/http/fields.hpp"
#include "api/http/message.hpp"
#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "workflows/manager/caller.hpp"

namespace tutti::http {

class Router;

/// A name may be given several times.
using Query = OrderedMap<Strings>;

/// A request as its route sees it.
struct Call {
  const Request& request;
  const Caller& caller;
  std::string id;  ///< What stood for `{id}` in the route's path, or else for its first name.
  Query query;
  OrderedMap<std::string> segments;  ///< What stood for each `{name}`.
  const Router* router = nullptr;

  /// The last value of each of the query's names.
  [[nodiscard]] Fields options() const;

  /// The JSON object in the body; an empty body is an empty object.
  [[nodiscard]] Fields body() const;

  /// "application/json": in lower case, and without parameters.
  [[nodiscard]] std::string media_type() const;
};

}  // namespace tutti::http
