#pragma once

#include <string>
#include <string_view>

namespace tutti {

/// `text` as one segment of a path, or as a name or value in a query.
[[nodiscard]] std::string url_encode(std::string_view text);

/// `url` without its user name, password and query, which may hold secrets.
[[nodiscard]] std::string printable_url(std::string_view url);

// Each of the others throws Error for text that is no absolute URL.

/// Where `reference`, which may be relative, leads from `base`.
[[nodiscard]] std::string resolve_url(const std::string& base, const std::string& reference);

/// "https://cloud.example:443". Send credentials to a URL from a reply only if this matches.
[[nodiscard]] std::string url_origin(const std::string& url);

/// Whether the host is `localhost` or a loopback address. No name is looked up.
[[nodiscard]] bool is_loopback_url(const std::string& url);

}  // namespace tutti
