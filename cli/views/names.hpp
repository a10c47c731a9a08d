#pragma once

#include <string>
#include <string_view>

namespace tutti::cli {

/// An operation's name less what most share: "create", "establish", "validation.check_status".
[[nodiscard]] inline std::string short_operation(std::string_view name) {
  for (const std::string_view prefix :
       {"cloudify.interfaces.lifecycle.", "cloudify.interfaces.relationship_lifecycle.",
        "cloudify.interfaces."}) {
    if (name.starts_with(prefix)) return std::string{name.substr(prefix.size())};
  }
  return std::string{name};
}

}  // namespace tutti::cli
