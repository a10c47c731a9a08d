#pragma once

#include "core/value.hpp"
#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/sections.hpp"

namespace tutti::cloudify {

inline constexpr std::string_view host_agent = "host_agent";

/// The executors that a plugin or an operation may name.
[[nodiscard]] const Strings& executor_names();

/// As Plan::plugins, with the values that imports give their properties.
[[nodiscard]] Map read_plugins(const Section& section, const DataTypes& data_types);

/// Checks the values that the import of `unit` gives to the properties of its plugins.
void check_import_properties(const Unit& unit);

}  // namespace tutti::cloudify
