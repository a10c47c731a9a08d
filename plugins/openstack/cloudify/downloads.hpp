#pragma once

#include <cstddef>
#include <string>

#include "plugins/common/cloud/attempt.hpp"

// URLs that a blueprint names, under the rules that its imports have. Each throws Error, of the
// kind `unavailable` if trying again may help.

namespace tutti::openstack {

[[nodiscard]] std::string download(cloud::Attempt& attempt, const std::string& url,
                                   std::size_t max_size);
void download_to_file(cloud::Attempt& attempt, const std::string& url, const Path& file);
/// Only asks whether it is there.
void probe(cloud::Attempt& attempt, const std::string& url);

}  // namespace tutti::openstack
