#pragma once

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// The declaration of an operation's input or a workflow's parameter. A default of null is one.
[[nodiscard]] Property read_parameter(const Item& written, const DataTypes& data_types);

/// A blueprint's inputs, whose defaults must also meet their constraints. `fields` is
/// Plan::data_types.
[[nodiscard]] Parameters read_inputs(const Section& section, const DataTypes& data_types,
                                     const OrderedMap<Parameters>& fields, Calls& calls);

}  // namespace tutti::cloudify
