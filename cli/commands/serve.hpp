#pragma once

#include <cstdint>
#include <string>

#include "cli/arguments.hpp"

namespace tutti::cli {

/// What a daemon would run with: `flags` over the environment over the settings file. Throws for a
/// value that it would refuse, and says where that was written.
[[nodiscard]] Arguments daemon_arguments(const Arguments& flags);

struct ListenAddress {
  std::string host;
  std::uint16_t port = 0;
};

[[nodiscard]] ListenAddress listen_address(const Arguments& arguments);

}  // namespace tutti::cli
