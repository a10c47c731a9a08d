#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/value.hpp"
#include "engine/functions/environment.hpp"
#include "engine/model/instance.hpp"

namespace tutti {

/// The ids of the instances that SELF, SOURCE and TARGET stand for; empty where one is not valid.
struct Scope {
  std::string self;
  std::string source;
  std::string target;
  std::optional<std::size_t> relationship;  ///< Among the source's.
};

/// Replaces every function call in `value` by its result. Throws Error.
///
/// Whatever the Environment supplies is data, even where it looks like a call. So pass only what a
/// blueprint's author or an operator wrote, and never evaluate a result again.
[[nodiscard]] Value evaluate(const Value& value, const Topology& topology, const Scope& scope,
                             Environment& environment);

/// The same for properties or inputs, which are no call even if their only name is a function's.
[[nodiscard]] Map evaluate_each(const Map& values, const Topology& topology, const Scope& scope,
                                Environment& environment);

/// Outputs or capabilities, by name. One that cannot be evaluated reads "<ERROR: cause>".
[[nodiscard]] Map evaluate_outputs(const OrderedMap<Output>& outputs, const Topology& topology,
                                   Environment& environment);

}  // namespace tutti
