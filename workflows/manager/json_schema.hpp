#pragma once

#include <string>

#include "core/value.hpp"

namespace tutti {

/// Why `value` does not fit a JSON Schema (drafts 4 to 2020-12); empty if it does. The reason
/// quotes the schema only, so the value may be a secret. Throws Error for a schema that is
/// malformed, or that has a keyword such as `$ref` which is not checked here.
[[nodiscard]] std::string why_misfit(const Value& value, const Value& schema);

}  // namespace tutti
