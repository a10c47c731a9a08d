#pragma once

#include <cstdint>
#include <string>

#include "core/files.hpp"
#include "core/ordered_map.hpp"

namespace tutti {

/// Copies the SQLite store of a data folder, which no daemon may be running on, into an empty
/// PostgreSQL database. It is read back and compared before the one transaction commits. The folder
/// stays as it is. Returns the number of rows by table.
OrderedMap<std::int64_t> copy_store_to_postgres(const Path& folder, const std::string& url);

}  // namespace tutti
