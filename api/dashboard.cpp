#include "api/dashboard.hpp"

#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "core/digest.hpp"

#ifdef TUTTI_DASHBOARD
#include "embedded/dashboard_icon.hpp"
#include "embedded/dashboard_page.hpp"
#include "embedded/dashboard_script.hpp"
#include "embedded/dashboard_style.hpp"
#endif

namespace tutti::api {
namespace {

/// Should a name or a log line ever become markup, it still could run nothing and reach nobody.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

struct File {
  const char* type = nullptr;
  std::string_view content;
  std::string tag = fmt::format("\"{}\"", sha256_hex(content));
};

const OrderedMap<File>& files() {
  static const OrderedMap<File> by_path{
#ifdef TUTTI_DASHBOARD
      {"/", {"text/html", embedded::dashboard_page()}},
      {"/dashboard.js", {"text/javascript", embedded::dashboard_script()}},
      {"/dashboard.css", {"text/css", embedded::dashboard_style()}},
      {"/icon.svg", {"image/svg+xml", embedded::dashboard_icon()}},
#else
      {"/", {"text/plain", "This Tutti was built without its dashboard.\n"}},
#endif
  };
  return by_path;
}

}  // namespace

http::Response serve_dashboard(const http::Request& request) {
  const File* file = files().find(request.target.substr(0, request.target.find('?')));
  if (file == nullptr || (request.method != "GET" && request.method != "HEAD")) {
    return http::error_response(404, "not_found_error",
                                "this page was not found; the REST API is under /api/v3.1");
  }
  // `no-cache` has the browser ask each time, so an upgrade shows at the next load.
  http::Headers headers{{"content-type", fmt::format("{}; charset=utf-8", file->type)},
                        {"content-security-policy", content_policy},
                        {"referrer-policy", "no-referrer"},
                        {"cache-control", "no-cache"},
                        {"etag", file->tag}};
  return {200, std::move(headers), std::string{file->content}};
}

}  // namespace tutti::api
