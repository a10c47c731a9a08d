#pragma once

#include <string>
#include <string_view>

namespace tutti {

/// For an unknown type that a later release of a bundled plugin defines, a hint that says so. Empty
/// for any other name.
[[nodiscard]] std::string later_generation_hint(std::string_view type);

}  // namespace tutti
