#pragma once

#include <string>

#include "core/files.hpp"

namespace tutti {

/// The 16 bytes by which object stores know a file's content. It is read piece by piece.
[[nodiscard]] std::string md5_of_file(const Path& path);

}  // namespace tutti
