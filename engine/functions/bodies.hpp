#pragma once

#include <optional>

#include "engine/functions/function.hpp"

// Each throws Error, to whose message the evaluator adds the function's name.

namespace tutti::intrinsic {

// deployment_functions.cpp: what the plan and its instances hold.
Evaluated get_input(const Invocation& call);
Evaluated get_property(const Invocation& call);
Evaluated get_attribute(const Invocation& call);
Evaluated get_attributes_list(const Invocation& call);
Evaluated get_attributes_dict(const Invocation& call);
std::optional<Problem> check_get_attributes_dict(const List& arguments);

// manager_functions.cpp: what the manager holds.
Evaluated get_secret(const Invocation& call);
Evaluated get_label(const Invocation& call);
Evaluated get_capability(const Invocation& call);
Evaluated get_environment_capability(const Invocation& call);
Evaluated get_group_capability(const Invocation& call);
Evaluated get_sys(const Invocation& call);
Evaluated get_consumers(const Invocation& call);
std::optional<Problem> check_get_sys(const List& arguments);
std::optional<Problem> check_get_consumers(const List& arguments);

// pure_functions.cpp: nothing but their arguments.
Evaluated concat(const Invocation& call);
Evaluated merge(const Invocation& call);
Evaluated string_find(const Invocation& call);
Evaluated string_replace(const Invocation& call);
Evaluated string_split(const Invocation& call);
Evaluated string_lower(const Invocation& call);
Evaluated string_upper(const Invocation& call);

}  // namespace tutti::intrinsic
