#pragma once

#include <cstdlib>
#include <string>

namespace tutti::cli {

/// An environment variable; empty if it is not set.
[[nodiscard]] inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace tutti::cli
