#pragma once

#include <string>

namespace tutti {

/// The YAML of Cloudify's base types, as a blueprint of version cloudify_dsl_1_MINOR sees them. It
/// names no version itself, and no version gate applies to it.
[[nodiscard]] std::string base_types(int minor_version);

}  // namespace tutti
