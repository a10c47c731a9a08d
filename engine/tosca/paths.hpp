#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/tosca/service.hpp"

// TOSCA paths as they are written, held against what the types and templates declare.

namespace tutti::tosca {

using Steps = std::span<const Item>;

/// The text of a step; empty if it is a call, or no string.
[[nodiscard]] std::string word_of(const Item& item);

/// Each key must lead into the value that the schema describes.
void check_keys_into(const ValueSchema* schema, Steps keys, const Plan& plan);

/// `steps` are the arguments of a call of `function`, such as "get_property".
void check_path(std::string_view function, Steps steps, const Scope& scope, const Service& service,
                const Context& context);

}  // namespace tutti::tosca
