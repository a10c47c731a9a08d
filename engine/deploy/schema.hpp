#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

// TOSCA's types and validation clauses. Of `plan`, only `dialect`, `value_types` and, once they are
// bound, the inputs are read.

namespace tutti {

/// "string", "scalar-unit.size", "range", "nil"...: those of either generation.
[[nodiscard]] bool is_built_in_tosca_type(std::string_view type);

/// Fills the defaults of fields into `value`, and returns what is wrong with it. A call passes for
/// any type, and a clause passes if it cannot be judged yet. In 1.x, a number or a Boolean where
/// text is wanted becomes text. Messages begin with `subject`: "property 'port'".
[[nodiscard]] Problems check_schema(Value& value, const ValueSchema& schema, const Plan& plan,
                                    std::string_view subject);

/// What a command line or a map's key means by `text`. What does not fit stays text.
[[nodiscard]] Value value_from_tosca_text(const std::string& text, const ValueSchema& schema,
                                          const Plan& plan);

}  // namespace tutti
