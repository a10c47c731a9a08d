#pragma once

#include "engine/functions/function.hpp"

// Each throws Error, to whose message the evaluator adds the function's name.

namespace tutti::tosca_intrinsic {

// model_functions.cpp: what the template and its instances hold.
Evaluated get_input(const Invocation& call);
Evaluated get_property(const Invocation& call);
Evaluated get_attribute(const Invocation& call);
Evaluated get_operation_output(const Invocation& call);
Evaluated get_artifact(const Invocation& call);
Evaluated get_nodes_of_type(const Invocation& call);
Evaluated node_index(const Invocation& call);
Evaluated relationship_index(const Invocation& call);
Evaluated available_allocation(const Invocation& call);

// pure_conditions.cpp
Evaluated value(const Invocation& call);
Evaluated all_hold(const Invocation& call);
Evaluated any_holds(const Invocation& call);
Evaluated negate(const Invocation& call);
Evaluated differ(const Invocation& call);
Evaluated equal(const Invocation& call);
Evaluated greater_than(const Invocation& call);
Evaluated greater_or_equal(const Invocation& call);
Evaluated less_than(const Invocation& call);
Evaluated less_or_equal(const Invocation& call);
Evaluated in_range(const Invocation& call);
Evaluated valid_values(const Invocation& call);
Evaluated matches(const Invocation& call);
Evaluated matches_whole(const Invocation& call);
Evaluated has_prefix(const Invocation& call);
Evaluated has_suffix(const Invocation& call);
Evaluated has_part(const Invocation& call);
Evaluated has_entry(const Invocation& call);
Evaluated has_key(const Invocation& call);
Evaluated has_all_entries(const Invocation& call);
Evaluated has_all_keys(const Invocation& call);
Evaluated has_any_entry(const Invocation& call);
Evaluated has_any_key(const Invocation& call);

// pure_values.cpp
Evaluated length(const Invocation& call);
Evaluated concat(const Invocation& call);
Evaluated join(const Invocation& call);
Evaluated token(const Invocation& call);
Evaluated set_union(const Invocation& call);
Evaluated set_intersection(const Invocation& call);
Evaluated sum(const Invocation& call);
Evaluated difference(const Invocation& call);
Evaluated product(const Invocation& call);
Evaluated quotient(const Invocation& call);
Evaluated remainder(const Invocation& call);
Evaluated round(const Invocation& call);
Evaluated floor(const Invocation& call);
Evaluated ceil(const Invocation& call);

}  // namespace tutti::tosca_intrinsic
