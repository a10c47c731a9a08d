#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/value.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

// TOSCA's validation clauses, filters and conditions.

/// What is wrong with a schema's own clauses, whatever the value: a bad pattern, or a bound that is
/// not of the type. A path is a position in `schema.validations`.
[[nodiscard]] Problems check_validations(const ValueSchema& schema, const Plan& plan);

/// Gives the result of a call that reads the template or the deployment, or nothing if unknown.
using CallReader = std::function<std::optional<Value>(const Call&)>;

/// Whether a Boolean call is true; nothing if that depends on what is unknown. Throws Error.
[[nodiscard]] std::optional<bool> judge_clause(const Value& clause, const Plan& plan,
                                               const CallReader& read);

/// The list in a clause `$valid_values: [$value, LIST]`; null for any other clause.
[[nodiscard]] const List* choices_in(const Value& clause);

/// How `value` breaks a validation clause: "must be at least 1, but is 0". Nothing if it does not,
/// or if that cannot be known yet.
[[nodiscard]] std::optional<std::string> find_breach(const Value& clause, const Value& value,
                                                     const std::string& type, const Plan& plan);

/// Whether a filter lets a link be made. One that needs a running deployment does. Throws Error.
[[nodiscard]] bool passes_filter(Evaluator& evaluator, const Parties& link);

/// A call as a 2.0 template would write it, cut short if it is long.
[[nodiscard]] std::string clause_text(const Value& clause);

}  // namespace tutti
