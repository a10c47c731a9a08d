#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "api/http/message.hpp"
#include "core/error.hpp"
#include "core/value.hpp"

namespace tutti::http {

[[nodiscard]] Response json_response(const Value& body, int status = 200);

/// A failure in the shape that Cloudify's clients read.
[[nodiscard]] Response error_response(int status, std::string_view code, std::string_view message);
[[nodiscard]] Response error_response(const Error& error);

/// What `handler` answers, or else the response for what it throws.
[[nodiscard]] Response guarded(const std::function<Response()>& handler);

[[nodiscard]] Error body_too_large(std::size_t limit);
[[nodiscard]] Error headers_too_large(std::size_t limit);

}  // namespace tutti::http
