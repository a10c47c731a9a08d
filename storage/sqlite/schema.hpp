#pragma once

#include "core/files.hpp"
#include "storage/sqlite/connection.hpp"

namespace tutti::sqlite {

/// Throws Error, having only read, if the database is another program's, newer or damaged.
void check_database(Connection& connection, const Path& file);

/// Applies the migrations that the database lacks: all of them, or none.
void migrate(Connection& connection);

}  // namespace tutti::sqlite
