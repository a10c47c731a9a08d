#pragma once

#include <functional>
#include <optional>
#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/occi/config.hpp"

namespace tutti::occi {

/// The Keystone that a 401 sends us to, with `WWW-Authenticate: Keystone uri='URL'`.
[[nodiscard]] std::optional<std::string> keystone_in(const HttpReply& reply);

/// Trades the password or the client certificate for a token, of the first API version and project
/// that give one which `is_accepted`. Throws Error, with every refusal, if none does.
[[nodiscard]] cloud::Login log_in_to_keystone(
    cloud::Attempt& attempt, const Config& config, const std::string& url,
    const std::function<bool(const std::string& token)>& is_accepted);

}  // namespace tutti::occi
