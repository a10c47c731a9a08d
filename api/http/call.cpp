#include "api/http/call.hpp"

#include <utility>

#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::http {

Fields Call::options() const {
  Map values;
  for (const auto& [name, given] : query) values.set(name, given.back());
  return Fields{std::move(values)};
}

Fields Call::body() const {
  constexpr std::size_t max_json_size = std::size_t{16} << 20;
  if (request.body.empty()) return Fields{};
  if (media_type() != "application/json") {
    throw invalid(fmt::format("Content-Type must be application/json, not '{}'", media_type()),
                  "unsupported_content_type_error");
  }
  if (request.body.size() > max_json_size) throw body_too_large(max_json_size);
  return Fields::from_json(request.body, "the request's body");
}

std::string Call::media_type() const {
  return ascii_lower(trim(split(request.headers.get("content-type"), ";").front()));
}

}  // namespace tutti::http
