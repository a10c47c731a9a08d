#pragma once

#include <string>
#include <string_view>

#include "engine/cloudify/dsl.hpp"
#include "engine/parse.hpp"

namespace tutti::cloudify {

inline constexpr std::string_view base_types_import = "cloudify/types/types.yaml";
inline constexpr std::string_view base_types_id = "cloudify";

/// `import` is as written in the file at `importer`, less its namespace. Throws ImportError.
[[nodiscard]] Location locate_import(const std::string& import, const Location& importer,
                                     const ParseOptions& options);

}  // namespace tutti::cloudify
