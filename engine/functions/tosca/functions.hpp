#pragma once

#include <string_view>
#include <vector>

#include "engine/functions/function.hpp"

namespace tutti {

/// Those of 1.x and of 2.0, each under its name with the prefix "tosca.".
[[nodiscard]] const std::vector<Function>& tosca_functions();

/// Whether the result follows from the arguments and `$value` alone.
[[nodiscard]] bool is_pure_tosca_function(std::string_view name);

}  // namespace tutti
