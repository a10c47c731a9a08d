#pragma once

#include "core/value.hpp"
#include "workflows/composition/attempt.hpp"

namespace tutti::composition {

/// `evaluated`, with a call of get_secret back in the place of each secret that went into it. The
/// deployment that it is for then fetches them itself, and its inputs do not show them.
[[nodiscard]] Value refer_to_secrets(const Attempt& attempt, const Value& evaluated);

}  // namespace tutti::composition
