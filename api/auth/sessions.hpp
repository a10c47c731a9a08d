#pragma once

#include <optional>
#include <string>

#include "api/http/message.hpp"
#include "storage/accounts.hpp"

// A browser's login. Its cookie holds a random secret, of which only a digest is stored.

namespace tutti::api {

/// Returns the secret.
[[nodiscard]] std::string open_session(Accounts& accounts, const std::string& user);
void close_session(Accounts& accounts, const std::string& secret);

/// Nothing if it is unknown or has expired.
[[nodiscard]] std::optional<SessionRecord> valid_session(const Accounts& accounts,
                                                         const std::string& secret);

/// From the request's cookies; empty if there is none.
[[nodiscard]] std::string session_secret(const http::Request& request);

/// The Set-Cookie header in answer to `request`. An empty secret deletes the cookie.
[[nodiscard]] std::string session_cookie(const http::Request& request, const std::string& secret);

/// A browser sends the cookie whichever page asks it to. Only our own pages can read this.
[[nodiscard]] std::string csrf_token(const std::string& secret);

}  // namespace tutti::api
