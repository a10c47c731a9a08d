#pragma once

#include <string>

#include "plugins/common/cloud/attempt.hpp"

namespace tutti::gcp {

struct ServiceAccount {
  std::string email;
  std::string private_key;
  std::string key_id;
  std::string token_url;
};

/// `gcp_config`, with its gaps filled from the environment and the key file.
struct Config {
  ServiceAccount account;
  std::string project;
  std::string zone;     ///< May be empty.
  std::string network;  ///< Its path.
  std::string compute_url;
  std::string storage_url;
};

/// The node's; for a relationship the source's, or if that has none the target's.
[[nodiscard]] Config read_config(cloud::Attempt& attempt);

/// `place` as one segment of a path. Throws Error, which calls it a `kind`, if it cannot be one.
[[nodiscard]] std::string checked_place(std::string_view kind, std::string place);

}  // namespace tutti::gcp
