#include "api/http/router.hpp"

#include <optional>
#include <utility>

#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>
#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace tutti::http {
namespace {

struct Target {
  std::string path;
  Strings segments;
  Query query;
};

std::string decode_text(std::string_view encoded) {
  std::string text = percent_decode(encoded);
  if (to_printable_utf8(text) != text) {
    throw invalid(fmt::format("'{}' in the URL is not UTF-8 text", encoded));
  }
  return text;
}

std::string decode_form_text(std::string_view encoded) {
  return decode_text(replace_all(encoded, "+", "%20"));
}

Target parse_target(const std::string& text) {
  const auto url = boost::urls::parse_origin_form(text);
  if (!url) {
    throw invalid(
        "the URL is malformed: it must begin with '/', and special characters in it must be "
        "percent-encoded");
  }
  Target target{std::string{url->encoded_path()}};
  for (const std::string& segment : split(target.path, "/")) {
    target.segments.push_back(decode_text(segment));
  }
  if (target.segments.back().empty()) target.segments.pop_back();
  for (const auto& parameter : url->encoded_params()) {
    if (parameter.key.empty()) continue;
    target.query[decode_form_text(parameter.key)].push_back(decode_form_text(parameter.value));
  }
  return target;
}

/// What stands for `{id}`, if the segments match.
std::optional<std::string> match(const Strings& pattern, const Strings& segments) {
  if (pattern.size() != segments.size()) return std::nullopt;
  std::string id;
  for (std::size_t position = 0; position < pattern.size(); ++position) {
    if (pattern[position] == "{id}") {
      id = segments[position];
    } else if (pattern[position] != segments[position]) {
      return std::nullopt;
    }
  }
  return id;
}

}  // namespace

Router::Router(std::string_view prefix) : prefix_{prefix} {}

void Router::add(std::string method, std::string_view path, Action action) {
  routes_.push_back(
      {std::move(method), split(prefix_ + std::string{path}, "/"), std::move(action)});
}

Response Router::route(const Request& request, const Caller& caller) const {
  Target target = parse_target(request.target);
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  Strings allowed;
  for (const Route& route : routes_) {
    auto id = match(route.segments, target.segments);
    if (!id) continue;
    if (route.method == method) {
      return route.action({request, caller, std::move(*id), std::move(target.query)});
    }
    allowed.push_back(route.method);
  }
  if (allowed.empty()) throw not_found("route", target.path);
  Response response = error_response(
      405, "method_not_allowed_error",
      fmt::format("{} takes {}, not {}", target.path, join(allowed, ", "), request.method));
  response.headers.set("allow", join(allowed, ", "));
  return response;
}

std::string percent_decode(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string{text};
}

}  // namespace tutti::http
