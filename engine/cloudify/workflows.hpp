#pragma once

#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/implementations.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

[[nodiscard]] Workflow read_workflow(const Parts& written, const DataTypes& data_types,
                                     Implementations& implementations);

}  // namespace tutti::cloudify
