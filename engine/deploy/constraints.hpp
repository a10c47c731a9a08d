#pragma once

#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// "equal", "in_range", "pattern"...
[[nodiscard]] const Strings& constraint_names();

/// Whether a value of this type names something that the manager holds, as `deployment_id` does.
[[nodiscard]] bool is_manager_type(std::string_view type);

/// What is wrong with the constraints that `parameter` declares: an unknown operator, a bad
/// argument, one that does not suit the type, or one that the type needs and lacks. A path is
/// empty, or starts with a position in `parameter.constraints`.
[[nodiscard]] Problems check_constraints(const Parameter& parameter);

/// What is wrong with `value` for `parameter`: its type, its items' type, the fields of a data type
/// (unknown, or required and without a default) and the constraints. Constraints that
/// check_constraints refuses are skipped. A function call passes for any type, but is refused
/// where there are constraints. Messages begin with `subject`, such as "input 'port'".
[[nodiscard]] Problems check_value(const Value& value, const Parameter& parameter,
                                   const OrderedMap<Parameters>& data_types,
                                   std::string_view subject);

}  // namespace tutti
