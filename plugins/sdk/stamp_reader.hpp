#pragma once

#include <string_view>

#include "plugins/sdk/plugin.hpp"

namespace tutti {

/// Finds the stamp in the bytes of a shared object. Throws Error if there is none, or if the file
/// is one that the dynamic linker would choke on.
[[nodiscard]] PluginStamp read_stamp(std::string_view file);

}  // namespace tutti
