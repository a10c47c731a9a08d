#pragma once

#include "core/files.hpp"

namespace tutti {

[[nodiscard]] Path database_in(const Path& folder);
/// The FIFO through which other processes wake the folder's scheduler.
[[nodiscard]] Path bell_in(const Path& folder);

/// Whether some manager keeps its state there, with a store in SQLite or in PostgreSQL.
[[nodiscard]] bool is_data_folder(const Path& folder);

}  // namespace tutti
