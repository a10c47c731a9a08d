#pragma once

#include <cstddef>

namespace tutti::reading {

/// A file counts once for each namespace that it is imported under.
inline constexpr std::size_t max_imports = 1000;

/// For `derived_from`, for data types inside data types and for groups inside groups.
inline constexpr std::size_t max_depth = 100;

// The size of a plan, in units of yaml::weight_of.
inline constexpr std::size_t plan_values = 5'000'000;
inline constexpr std::size_t plan_values_per_node = 500;

/// Of errors, and apart from them of warnings.
inline constexpr std::size_t max_diagnostics = 100;

}  // namespace tutti::reading
