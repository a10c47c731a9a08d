#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>

#include "core/files.hpp"
#include "core/time.hpp"
#include "plugins/common/address_policy.hpp"

namespace tutti {

struct FetchOptions {
  std::size_t max_size = std::size_t{16} << 20;
  Duration timeout = std::chrono::minutes{2};

  /// The daemon sets one for every URL that a user names. Without it, any address will do.
  std::optional<AddressPolicy> policy;

  /// Certificates in PEM form, trusted in place of the system's.
  std::string ca_certificates;

  /// Where copies are kept; empty for none. A copy older than `max_age` is fetched again, but still
  /// serves while its server cannot be reached.
  Path cache;
  Duration max_age = std::chrono::minutes{5};

  std::stop_token stop;
};

/// What is at an http, https or ftp URL, after redirects. Throws an Error that names the URL and
/// the cause; its kind is `unavailable` if trying again may help.
[[nodiscard]] std::string fetch_url(const std::string& url, const FetchOptions& options = {});

}  // namespace tutti
