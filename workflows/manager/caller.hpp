#pragma once

#include <string>

#include "storage/common.hpp"

namespace tutti {

/// Who asks, and in which tenant. The defaults are those of a new store.
struct Caller {
  std::string user = "admin";
  std::string tenant = "default_tenant";

  /// For what this caller makes now. Throws Error for an unknown visibility; empty means `tenant`.
  [[nodiscard]] Ownership ownership(const std::string& visibility = {}) const;
};

}  // namespace tutti
