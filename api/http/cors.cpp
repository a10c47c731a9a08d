#include "api/http/cors.hpp"

#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

/// In the one spelling that browsers send.
std::string normal_origin(const std::string& text) {
  if (text == "*") return text;
  const std::string lower = ascii_lower(text);
  const auto url = boost::urls::parse_uri(lower);
  if (!url || url->encoded_host().empty() || url->encoded_target().size() > 1 ||
      url->has_userinfo() || url->has_fragment() || contains(lower, "*")) {
    throw invalid(fmt::format("'{}' is not an origin, such as https://console.example.com", text));
  }
  const std::string scheme = url->scheme();
  const bool names_port =
      url->port_number() != 0 && url->port_number() != (scheme == "https" ? 443 : 80);
  return scheme + "://" +
         std::string{names_port ? url->encoded_host_and_port() : url->encoded_host()};
}

}  // namespace

Cors::Cors(const Strings& origins) {
  for (const std::string& origin : origins) origins_.push_back(normal_origin(origin));
}

std::optional<Response> Cors::preflight(const Request& request) const {
  if (request.method != "OPTIONS" || !allows(request)) return std::nullopt;
  return Response{204,
                  {{"access-control-allow-methods", "GET, HEAD, POST, PUT, PATCH, DELETE"},
                   {"access-control-allow-headers",
                    "Authorization, Authentication-Token, Content-Type, If-None-Match, "
                    "Last-Event-ID, Tenant, X-Bypass-Maintenance"},
                   {"access-control-max-age", "7200"}}};
}

void Cors::add_headers(const Request& request, Response& response) const {
  if (origins_.empty()) return;
  std::string& vary = response.headers["vary"];
  vary += vary.empty() ? "Origin" : ", Origin";
  if (!allows(request)) return;
  response.headers.set("access-control-allow-origin", request.headers.get("origin"));
  response.headers.set("access-control-expose-headers", "Content-Disposition, ETag, Retry-After");
}

bool Cors::allows(const Request& request) const {
  const std::string& origin = request.headers.get("origin");
  return !origin.empty() && (contains(origins_, origin) || contains(origins_, "*"));
}

}  // namespace tutti::http
