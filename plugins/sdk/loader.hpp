#pragma once

#include "core/files.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// lib/tutti/plugins, under the prefix that this program is installed in. It need not exist.
[[nodiscard]] Path default_plugins_folder();

/// Adds each `*.so` in `folder`, in the order of their names; they stay loaded for good. Throws an
/// Error that names every file that it refuses, or the folder if that cannot be read. It is no
/// error for the default folder to be missing.
///
/// The program must export the SDK's functions: see tutti_host_plugins in CMakeLists.txt.
void load_plugins(const Path& folder, Registry& registry);

}  // namespace tutti
