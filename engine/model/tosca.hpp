#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"

// How a TOSCA template becomes a Plan. The front end fills in what the template says, then calls
// complete_tosca_plan for what follows from it.
//
// Dialect. "tosca_simple_yaml_1_0" to "tosca_simple_yaml_1_3", or "tosca_2_0".
//
// Calls. Those of both generations are {"tosca.NAME": [ARGUMENT...]}, so that no data is taken for
// one, and `$$` is already unescaped. Paths stay as written, 1.x's and 2.0's alike. In a
// relationship's properties, filter and operations, SELF is the relationship; in a step's filter
// or a precondition it is the target. A function that the template declares is
// {"tosca.custom": [NAME, ARGUMENT...]}.
//
// Values. A scalar, a version or a timestamp is a string, as written. Every declared property and
// attribute is present, as null if it has no value. A Parameter has a `schema`, and its `type` is
// only shown. Constraints and 1.x filters become calls, through tosca_constraint.
//
// Operations. The full name is "INTERFACE.OPERATION", where the interface whose type is or derives
// from the normative Standard or Configure goes by that name, and a second keeps its own. `inputs`
// has the interface's, then the operation's own. An artifact is `artifacts`, with `task` empty;
// "module:function" is `task`, whole, with `plugin` empty. A relationship's are all given as
// `source_operations`.
//
// Requirements. One that names its target is a Relationship; any other is an OpenRequirement, even
// with no candidate. `count` is null for a named target in 1.x, and at least 1 otherwise. A node
// that is left to `select` or `substitute` adds a sentence to `obstacles`. A substituted node is
// replaced by the nodes of its template.

namespace tutti {

inline constexpr std::string_view tosca_function_prefix = "tosca.";

/// Before its name, the task of a workflow that consists of steps.
inline constexpr std::string_view steps_task_prefix = "tutti.steps.";

/// `name` has no `$`. An argument that is no list becomes the only item of one.
[[nodiscard]] Value tosca_call(std::string_view name, Value arguments = List{});

/// For a map of data that `is_call` would take for a call, such as {merge: [a, b]}.
[[nodiscard]] Value tosca_literal(const Value& data);

/// A 1.x constraint as a call that is true when `subject` meets it; null if `name` is unknown.
[[nodiscard]] Value tosca_constraint(std::string_view name, const Value& argument,
                                     const Value& subject = tosca_call("value"));

/// Sets the lifecycle; `hosted`, `contained` and each node's host; the counts that a `scalable`
/// capability gives; the executor of each artifact, the side of each relationship's operation and
/// the short names; the task of each workflow that is there, and the built-in ones beside them.
void complete_tosca_plan(Plan& plan);

}  // namespace tutti
