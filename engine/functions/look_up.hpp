#pragma once

#include <string>

#include "engine/functions/evaluator.hpp"
#include "engine/functions/function.hpp"
#include "engine/functions/key_path.hpp"

// What the functions of every dialect need to read a plan.

namespace tutti {

[[nodiscard]] Error with_hint(const std::string& message, const std::string& hint);

/// The value of a bound input. Throws Error.
[[nodiscard]] const Value& input_named(const Plan& plan, const std::string& name);

enum class IfMissing {
  fail,
  null,
  null_for_key,  ///< A map may lack an optional field, but a list's index must be there.
};

/// What is at `path` in an input or a property called `name`. Only the part that is asked for is
/// evaluated, so one key of a property may refer to another.
[[nodiscard]] Evaluated look_up(Evaluator& evaluator, const Parties& parties, const Value& root,
                                const std::string& name, KeyPath path, IfMissing if_missing);

/// Which instance of `node` is meant in `parties`: the only one, the caller itself, the one it
/// links to, or the only one in a container or group instance around it.
[[nodiscard]] const Instance* nearest_instance(const Topology& topology, const Parties& parties,
                                               const std::string& node);

}  // namespace tutti
