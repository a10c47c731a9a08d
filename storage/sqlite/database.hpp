#pragma once

#include <memory>

#include "core/files.hpp"
#include "storage/sql/database.hpp"

namespace tutti::sqlite {

/// Opens the database in `file`, making and migrating it as needed. Two processes must not do this
/// at the same moment.
[[nodiscard]] std::unique_ptr<sql::Database> open_database(const Path& file);

}  // namespace tutti::sqlite
