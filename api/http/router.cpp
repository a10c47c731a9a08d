#include "api/http/router.hpp"

#include <algorithm>
#include <span>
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

bool is_name(const std::string& segment) {
  return segment.starts_with('{');
}

bool fits(const Strings& pattern, std::span<const std::string> segments) {
  return std::equal(pattern.begin(), pattern.end(), segments.begin(), segments.end(),
                    [](const std::string& wanted, const std::string& given) {
                      return is_name(wanted) || wanted == given;
                    });
}

bool is_more_literal(const Strings& one, const Strings& other) {
  return std::lexicographical_compare(one.begin(), one.end(), other.begin(), other.end(),
                                      [](const std::string& left, const std::string& right) {
                                        return !is_name(left) && is_name(right);
                                      });
}

}  // namespace

Router::Router(std::string_view prefix) : prefix_{prefix} {}

void Router::add(std::string method, std::string_view path, Action action) {
  routes_.push_back(
      {std::move(method), std::string{path}, split(path.substr(1), "/"), std::move(action)});
}

Router::Match Router::match(const Request& request) const {
  Target target = parse_target(request.target);
  Match found{.query = std::move(target.query), .path = std::move(target.path)};
  if (!found.path.starts_with(prefix_ + "/")) return found;
  const auto skipped = static_cast<std::size_t>(std::ranges::count(prefix_, '/')) + 1;
  const auto segments = std::span{target.segments}.subspan(skipped);

  const std::string_view method = request.method == "HEAD" ? "GET" : request.method.c_str();
  for (const Route& route : routes_) {
    if (!fits(route.segments, segments)) continue;
    if (route.method != method) {
      if (!contains(found.allowed, route.method)) found.allowed.push_back(route.method);
    } else if (found.route == nullptr || is_more_literal(route.segments, found.route->segments)) {
      found.route = &route;
    }
  }
  if (found.route == nullptr) return found;
  for (std::size_t position = 0; position < segments.size(); ++position) {
    const std::string& wanted = found.route->segments[position];
    if (!is_name(wanted)) continue;
    found.segments.set(wanted.substr(1, wanted.size() - 2), std::move(segments[position]));
  }
  return found;
}

Response Router::run(Match match, const Request& request, const Caller& caller) const {
  if (match.route != nullptr) {
    std::string id = match.segments.contains("id") || match.segments.empty()
                         ? match.segments.get("id")
                         : match.segments.begin()->second;
    return match.route->action(
        {request, caller, std::move(id), std::move(match.query), std::move(match.segments), this});
  }
  if (match.allowed.empty()) throw not_found("route", match.path);
  const std::string allowed = join(match.allowed, ", ");
  Response response =
      error_response(405, "method_not_allowed_error",
                     fmt::format("{} takes {}, not {}", match.path, allowed, request.method));
  response.headers.set("allow", allowed);
  return response;
}

std::string percent_decode(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string{text};
}

}  // namespace tutti::http
