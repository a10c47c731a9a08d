#pragma once

#include <string>

#include "core/value.hpp"

// Cloudify is written in Python, and blueprints and scripts rely on how that prints a value.

namespace tutti {

/// Python's str(): `True`, `None`, `1.0`, `1e+20`, `[1, 'a']`, and a string as it is.
[[nodiscard]] std::string python_str(const Value& value);

/// Python's repr(): the same, but a string is quoted.
[[nodiscard]] std::string python_repr(const Value& value);

}  // namespace tutti
