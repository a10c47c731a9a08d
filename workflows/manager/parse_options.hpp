#pragma once

#include <string>

#include "engine/parse.hpp"
#include "plugins/common/fetch.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti {

/// How a manager with these plugins reads a blueprint, less what needs its store. The registry must
/// outlive the result. Imports from the network are kept in `cache`, if there is one.
[[nodiscard]] ParseOptions parse_options(const ImportSettings& settings, const Registry& registry,
                                         const Path& cache = {});

/// For a URL that a user names. Throws Error if `allowed_networks` is malformed.
[[nodiscard]] FetchOptions fetch_options(const ImportSettings& settings);

}  // namespace tutti
