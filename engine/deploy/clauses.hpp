#pragma once

#include <optional>
#include <string>

#include "core/value.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// How `value` breaks a validation clause: "must be at least 1, but is 0". Nothing if it does not,
/// or if that cannot be known yet.
[[nodiscard]] std::optional<std::string> find_breach(const Value& clause, const Value& value,
                                                     const std::string& type, const Plan& plan);

/// Whether a filter lets a link be made. One that needs a running deployment does. Throws Error.
[[nodiscard]] bool passes_filter(Evaluator& evaluator, const Parties& link);

/// A call as a 2.0 template would write it, cut short if it is long.
[[nodiscard]] std::string clause_text(const Value& clause);

}  // namespace tutti
