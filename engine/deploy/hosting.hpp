#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/plan.hpp"

namespace tutti {

/// Whether a TOSCA type is or derives from one whose last name is `name`. The rest is ignored,
/// because 2.0 has no normative types and each profile brings its own.
[[nodiscard]] bool derives_from(const Strings& hierarchy, std::string_view name);

/// Where a node or an instance stands among those that are hosted on one another.
struct Storey {
  bool is_host = false;
  std::optional<std::size_t> below;  ///< The position of what it is hosted on.
};

/// For each, the position of the nearest host at or below it, if there is one.
[[nodiscard]] std::vector<std::optional<std::size_t>> nearest_hosts(
    const std::vector<Storey>& storeys);

/// Marks a TOSCA plan's HostedOn relationships, and gives each node the Compute at the bottom of
/// their chain. In 1.x a node lives inside its host, so each host has its own instances of it.
void find_hosts(Plan& plan);

}  // namespace tutti
