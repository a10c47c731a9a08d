#pragma once

#include <cstddef>

#include "engine/model/instance.hpp"

// What the last check_status and check_drift found.

namespace tutti {

/// True too if it was never checked.
[[nodiscard]] bool is_status_ok(const Instance& instance);
/// In its own configuration, or in that of a relationship.
[[nodiscard]] bool has_drift(const Instance& instance);

struct Health {
  std::size_t unavailable = 0;
  std::size_t drifted = 0;

  void count(const Instance& instance);
};

[[nodiscard]] Health health_of(const Topology& topology);

}  // namespace tutti
