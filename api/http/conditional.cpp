#include "api/http/conditional.hpp"

#include <functional>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::http {

void make_conditional(const Request& request, Response& response) {
  if (request.method != "GET" && request.method != "HEAD") return;
  if (response.status != 200 || response.sequel) return;
  std::string& caching = response.headers["cache-control"];
  if (caching.empty()) caching = "private, no-cache";
  if (contains(caching, "no-store")) return;

  std::string& tag = response.headers["etag"];
  // A tag only tells one version of an answer from the next, so a quick hash will do.
  if (tag.empty()) {
    tag = fmt::format(R"("{:x}-{:x}")", response.body.size(),
                      std::hash<std::string>{}(response.body));
  }
  const std::string& known = request.headers.get("if-none-match");
  if (known != "*" && !contains(known, tag)) return;
  response.status = 304;
  response.body.clear();
  response.headers.erase("content-type");
}

}  // namespace tutti::http
