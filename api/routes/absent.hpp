#pragma once

#include <optional>

#include "api/http/message.hpp"

namespace tutti::api {

/// For a request that has no route: if Cloudify has one, an answer that says why Tutti has none.
/// `path` follows the API's prefix.
[[nodiscard]] std::optional<http::Response> explain_absence(std::string_view method,
                                                            std::string_view path);

}  // namespace tutti::api
