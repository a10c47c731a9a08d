#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// Reads YAML or JSON, such as an inputs file, however it was saved. Throws Rejection, whose
/// positions are in the file called `name`.
[[nodiscard]] Value read_yaml_value(std::string_view bytes, const std::string& name);

}  // namespace tutti
