#pragma once

#include <string_view>

#include "core/value.hpp"

namespace tutti::yaml {

/// They differ in what a scalar without quotes or tag means, and in that 1.2 takes a list as a key.
enum class Version { v1_1, v1_2 };

[[nodiscard]] Value plain_scalar(std::string_view text, Version version);

/// YAML 1.1 as PyYAML reads it: `yes` is true, `010` is 8 and `1e3` is text. A date stays text, and
/// so does an integer beyond 64 bits, so that no digit is lost.
[[nodiscard]] Value yaml_1_1_scalar(std::string_view text);

}  // namespace tutti::yaml
