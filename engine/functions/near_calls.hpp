#pragma once

#include "core/value.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// Warnings for the maps in `value` that look meant as calls but are data, which nothing else
/// would notice: `{get_inptu: port}`, `{get_input:port}`, or a call with a stray key beside it.
[[nodiscard]] Problems find_near_calls(const Value& value);

}  // namespace tutti
