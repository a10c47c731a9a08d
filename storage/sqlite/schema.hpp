#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "storage/sql/migrations.hpp"
#include "storage/sqlite/connection.hpp"

namespace tutti::sqlite {

/// Makes a database of the latest schema, for its owner alone. Nobody else may be making it.
void create_database(const Path& file);

/// Throws Error, having only read, if the database is another program's, newer or damaged.
void check_database(Connection& connection, const Path& file);

/// Applies the migrations that the database lacks: all of them, or none.
/// A database that holds anything is first copied to backups/schema-VERSION.db beside `file`.
void migrate(Connection& connection, const Path& file,
             const std::vector<std::string>& migrations = sql::migrations("sqlite"));

[[nodiscard]] std::size_t schema_version(Connection& connection);

/// Writes one snapshot of the database to `target`, for its owner alone, in place of what is there.
/// `finish` may add to the copy, which gets its name only once it is whole and on disk.
void copy_database(Connection& connection, const Path& target,
                   const std::function<void(Connection&)>& finish = {});

}  // namespace tutti::sqlite
