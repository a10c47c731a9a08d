#pragma once

#include "api/http/message.hpp"

namespace tutti::api {

/// Answers with the dashboard's files, which are compiled in and hold nothing secret.
[[nodiscard]] http::Response serve_dashboard(const http::Request& request);

}  // namespace tutti::api
