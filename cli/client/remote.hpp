#pragma once

#include <string>

#include "api/http/message.hpp"

namespace tutti::cli {

/// Sends requests to the daemon at `url`, with the credentials that the environment holds. It is
/// for one thread at a time.
[[nodiscard]] http::Handler remote_handler(const std::string& url, std::string ca_file);

}  // namespace tutti::cli
