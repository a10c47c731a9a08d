#pragma once

#include <string>

// Each throws Error for text that is no absolute URL.

namespace tutti {

/// Where `reference`, which may be relative, leads from `base`.
[[nodiscard]] std::string resolve_url(const std::string& base, const std::string& reference);

/// "https://cloud.example:443". Send credentials to a URL from a reply only if this matches.
[[nodiscard]] std::string url_origin(const std::string& url);

/// Whether the host is `localhost` or a loopback address. No name is looked up.
[[nodiscard]] bool is_loopback_url(const std::string& url);

}  // namespace tutti
