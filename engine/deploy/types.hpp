#pragma once

#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// The types whose values name something that the manager holds, as `deployment_id` does.
[[nodiscard]] const Strings& manager_types();
[[nodiscard]] bool is_manager_type(std::string_view type);

/// Nothing is converted, and `string` takes every value, as in Cloudify. Any map passes for a data
/// type.
[[nodiscard]] bool has_type(const Value& value, std::string_view type,
                            const OrderedMap<Parameters>& data_types);

/// What a field or a property is when it is not given: its part of `inherited`, the default of the
/// whole, or else its own default. Null if there is neither.
[[nodiscard]] const Value* fallback_for(std::string_view name, const Parameter& field,
                                        const Value* inherited);

inline constexpr std::string_view external_flag = "use_external_resource";

/// Whether `external_flag`, declared as `flag`, waives the required fields beside it. A call does,
/// since it may turn out true.
[[nodiscard]] bool may_be_external(const Map& given, const Parameter& flag, const Value* inherited);

/// Fills the defaults of data types into `value`, and returns what is wrong with its type, its
/// items' and its fields'. A call passes for any type. Messages begin with `subject`.
[[nodiscard]] Problems conform(Value& value, const Parameter& parameter,
                               const OrderedMap<Parameters>& data_types, std::string_view subject);

}  // namespace tutti
