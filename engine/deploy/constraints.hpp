#pragma once

#include <string_view>

#include "core/value.hpp"
#include "engine/deploy/types.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// What is wrong with the constraints that `parameter` declares: an unknown operator, a bad
/// argument or, as a warning, one that does not suit the type. A path starts with a position in
/// `parameter.constraints`.
[[nodiscard]] Problems check_constraints(const Parameter& parameter);

/// The constraints that a value of the right type breaks. Those that check_constraints refuses,
/// whose argument is a call, or that only the manager can judge, are skipped.
[[nodiscard]] Problems find_violations(const Value& value, const Parameter& parameter,
                                       std::string_view subject);

/// What `conform` finds or else the violations. Messages begin with `subject`: "input 'port'".
[[nodiscard]] Problems check_value(const Value& value, const Parameter& parameter,
                                   const OrderedMap<Parameters>& data_types,
                                   std::string_view subject);

}  // namespace tutti
